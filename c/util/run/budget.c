#include "run/budget.h"

#include "base/sizes.h"
#include "memory/available.h"

#include <inttypes.h>

#define RESERVE_BYTES (UINT64_C(32) << 20) /* per rank, for chunks, samples and the library */

struct budget {
    const struct vmb_run *run;
    MPI_Comm node;
    uint64_t on_node, in_process;
};

struct shortage {
    bool exists;
    const char *where;
    uint64_t needed, available;
};

static struct shortage shortage_for(const struct budget *budget, uint64_t footprint)
{
    const struct vmb_placement *placement = &budget->run->workspace.placement;
    const bool on_host = placement->memory->is_host || placement->staged;
    const uint64_t own = vmb_size_sum(on_host ? footprint : 0, RESERVE_BYTES);
    double own_bytes = (double)own, node_bytes = 0;
    PMPI_Allreduce(&own_bytes, &node_bytes, 1, MPI_DOUBLE, MPI_SUM, budget->node);
    const uint64_t together = node_bytes < 1.8e19 ? (uint64_t)node_bytes : UINT64_MAX;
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
    PMPI_Comm_free(&budget.node);
    return !shortage.exists;
}
