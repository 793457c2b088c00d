#include "run/budget.h"

#include "base/sizes.h"
#include "memory/available.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct budget {
    const struct vmb_run *run;
    MPI_Comm node, device; /* the ranks that share each; null without device memory */
    uint64_t on_node, on_device, in_process;
};

struct shortage {
    bool exists;
    const char *where;
    uint64_t needed, available;
};

static uint64_t sum_over(MPI_Comm ranks, uint64_t own)
{
    double own_bytes = (double)own, bytes = 0;
    PMPI_Allreduce(&own_bytes, &bytes, 1, MPI_DOUBLE, MPI_SUM, ranks);
    return bytes < 1.8e19 ? (uint64_t)bytes : UINT64_MAX;
}

/* Managed memory counts as the host's, which backs it when the device is full. */
static struct shortage shortage_for(const struct budget *budget, uint64_t footprint)
{
    const bool on_device = budget->device != MPI_COMM_NULL;
    const uint64_t staged = budget->run->workspace.placement.staged ? footprint : 0;
    const uint64_t own =
        vmb_size_sum(vmb_size_sum(on_device ? 0 : footprint, staged), VMB_RESERVE_BYTES);
    const uint64_t together = sum_over(budget->node, own);
    const uint64_t device_bytes =
        on_device ? sum_over(budget->device, vmb_size_sum(footprint, VMB_RESERVE_BYTES)) : 0;
    if (device_bytes > budget->on_device)
        return (struct shortage){true, "on one device", device_bytes, budget->on_device};
    if (together > budget->on_node || together == UINT64_MAX)
        return (struct shortage){true, "on one node", together, budget->on_node};
    return (struct shortage){own > budget->in_process, "in one process (ulimit -v)", own,
                             budget->in_process};
}

/* The largest power of two below the case's size that fits everywhere, or 0. */
static uint64_t largest_fitting(const struct budget *budget, struct vmb_case item)
{
    const struct vmb_run *run = budget->run;
    const uint64_t element = item.type ? item.type->size : 1, too_large = item.size;
    for (item.size = UINT64_C(1) << 62; item.size >= element; item.size /= 2) {
        if (item.size >= too_large)
            continue;
        item.count = item.size / element;
        const uint64_t footprint = run->program->engine->footprint(run, &item);
        if (vmb_job_first_rank(&run->job, shortage_for(budget, footprint).exists) < 0)
            return item.size;
    }
    return 0;
}

/* Equal on the ranks of a node that share a device. Its index will not do: each rank may see only
 * its own. The slices of a partitioned NVIDIA GPU share an address, but not memory. */
static int device_colour(const struct vmb_device *device)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    const char *name = visible && strncmp(visible, "MIG-", 4) == 0 ? visible : device->bus;
    uint64_t hash = 0;
    while (*name)
        hash = vmb_mix(hash + (unsigned char)*name++);
    return (int)(hash >> 33);
}

static void add_device(struct budget *budget, struct vmb_run *run)
{
    budget->device = MPI_COMM_NULL;
    if (!vmb_accelerator_in_use(&run->accelerator))
        return;
    const bool on_device = run->workspace.placement.memory == vmb_gpu()->device;
    if (on_device)
        vmb_gpu()->free_bytes(&budget->on_device, &run->error);
    PMPI_Comm_split(budget->node,
                    on_device ? device_colour(&run->accelerator.device) : MPI_UNDEFINED, 0,
                    &budget->device);
}

bool vmb_check_memory(struct vmb_run *run)
{
    if (!run->program->engine->footprint)
        return true;
    struct vmb_case largest = run->cases.item[0];
    uint64_t footprint = 0;
    for (size_t i = 0; i < run->cases.count; i++) {
        footprint = vmb_max(footprint, run->program->engine->footprint(run, &run->cases.item[i]));
        if (run->cases.item[i].size > largest.size)
            largest = run->cases.item[i];
    }
    struct budget budget = {.run = run,
                            .on_node = vmb_node_memory_available(""),
                            .in_process = vmb_address_space_available()};
    PMPI_Comm_split_type(run->job.harness, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &budget.node);
    add_device(&budget, run);
    const struct shortage shortage = shortage_for(&budget, footprint);
    if (vmb_job_first_rank(&run->job, shortage.exists) >= 0) {
        const uint64_t fitting = largest_fitting(&budget, largest);
        if (shortage.exists)
            vmb_fail(&run->error, VMB_RUNTIME,
                     "size %" PRIu64 " needs %s of memory %s, where %s is available; the largest "
                     "size that fits is %" PRIu64 " (%s)",
                     largest.size, vmb_readable_size(shortage.needed).chars, shortage.where,
                     vmb_readable_size(shortage.available).chars, fitting,
                     vmb_readable_size(fitting).chars);
    }
    if (budget.device != MPI_COMM_NULL)
        PMPI_Comm_free(&budget.device);
    PMPI_Comm_free(&budget.node);
    return !shortage.exists;
}
