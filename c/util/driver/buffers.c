/* The buffers that a task's cases share, and the refusal of a task that cannot fit in memory. */
#include "driver/task.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "memory/available.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct budget {
    const struct vmb_task *task;
    const struct vmb_context *context;
    MPI_Comm node, device; /* the ranks that share each; null without device memory */
    uint64_t on_node, on_device, in_process;
};

struct shortage {
    bool exists;
    const char *where;
    uint64_t needed, available;
};

static struct vmb_needs needs_of(const struct budget *budget, const struct vmb_case *item)
{
    struct vmb_context context = *budget->context;
    context.item = item;
    return context.program->family->needs(budget->task->family, &context);
}

static uint64_t total_bytes(const struct vmb_needs *needs)
{
    const uint64_t guard_pages = 2 * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t total = needs->other_bytes;
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        const uint64_t each = vmb_size_sum(needs->buffers[kind].bytes, guard_pages);
        total = vmb_size_sum(total, vmb_size_product(each, needs->buffers[kind].copies));
    }
    return total;
}

static uint64_t sum_over(MPI_Comm ranks, uint64_t own)
{
    double own_bytes = (double)own, bytes = 0;
    PMPI_Allreduce(&own_bytes, &bytes, 1, MPI_DOUBLE, MPI_SUM, ranks);
    return bytes < 1.8e19 ? (uint64_t)bytes : UINT64_MAX;
}

/* Managed memory counts as the host's, which backs it when the device is full. */
static struct shortage shortage_for(const struct budget *budget, const struct vmb_needs *needs)
{
    const uint64_t footprint = total_bytes(needs);
    const bool on_device = budget->device != MPI_COMM_NULL;
    const uint64_t staged = budget->context->workspace->placement.staged ? footprint : 0;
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
    const uint64_t element = item.type ? item.type->size : 1, too_large = item.size;
    for (item.size = UINT64_C(1) << 62; item.size >= element; item.size /= 2) {
        if (item.size >= too_large)
            continue;
        item.count = item.size / element;
        const struct vmb_needs needs = needs_of(budget, &item);
        if (vmb_comm_first_rank(budget->context->comm, shortage_for(budget, &needs).exists) < 0)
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

static void add_device(struct budget *budget)
{
    const struct vmb_accelerator *accelerator = &budget->task->plan.accelerator;
    budget->device = MPI_COMM_NULL;
    if (!vmb_accelerator_in_use(accelerator))
        return;
    const bool on_device = budget->context->workspace->placement.memory == vmb_gpu()->device;
    if (on_device)
        vmb_gpu()->free_bytes(&budget->on_device, budget->context->error);
    PMPI_Comm_split(budget->node, on_device ? device_colour(&accelerator->device) : MPI_UNDEFINED,
                    0, &budget->device);
}

bool vmb_check_memory(const struct vmb_task *task, const struct vmb_context *context,
                      struct vmb_needs *most)
{
    const struct vmb_case_list *cases = &task->plan.cases;
    struct budget budget = {.task = task,
                            .context = context,
                            .on_node = vmb_node_memory_available(""),
                            .in_process = vmb_address_space_available()};
    struct vmb_case largest = cases->item[0];
    if (!context->program->family->needs)
        return true;
    for (const struct vmb_case *item = cases->item; item < cases->item + cases->count; item++) {
        const struct vmb_needs needs = needs_of(&budget, item);
        most->other_bytes = vmb_max(most->other_bytes, needs.other_bytes);
        for (size_t i = 0; i < VMB_BUFFER_KINDS; i++) {
            most->buffers[i].bytes = vmb_max(most->buffers[i].bytes, needs.buffers[i].bytes);
            most->buffers[i].copies = vmb_max(most->buffers[i].copies, needs.buffers[i].copies);
        }
        if (item->size > largest.size)
            largest = *item;
    }
    PMPI_Comm_split_type(context->comm->harness, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                         &budget.node);
    add_device(&budget);
    const struct shortage shortage = shortage_for(&budget, most);
    const bool fits = vmb_comm_first_rank(context->comm, shortage.exists) < 0;
    if (!fits) {
        const uint64_t fitting = largest_fitting(&budget, largest);
        if (shortage.exists)
            vmb_fail(context->error, VMB_RUNTIME,
                     "size %" PRIu64 " needs %s of memory %s, where %s is available; the largest "
                     "size that fits is %" PRIu64 " (%s)",
                     largest.size, vmb_readable_size(shortage.needed).chars, shortage.where,
                     vmb_readable_size(shortage.available).chars, fitting,
                     vmb_readable_size(fitting).chars);
    }
    if (budget.device != MPI_COMM_NULL)
        PMPI_Comm_free(&budget.device);
    PMPI_Comm_free(&budget.node);
    return fits;
}

void vmb_allocate_buffers(struct vmb_context *context, const struct vmb_needs *needs)
{
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        const uint64_t copies = needs->buffers[kind].copies;
        context->buffers[kind] = vmb_allocate(copies, sizeof(struct vmb_buffer));
        for (uint64_t i = 0; i < copies && context->error->status == VMB_OK; i++)
            vmb_buffer_allocate(&context->buffers[kind][i], context->workspace,
                                needs->buffers[kind].bytes);
    }
}

void vmb_release_buffers(const struct vmb_context *context, const struct vmb_needs *needs)
{
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        for (uint64_t i = 0; context->buffers[kind] && i < needs->buffers[kind].copies; i++)
            vmb_buffer_release(&context->buffers[kind][i]);
        free(context->buffers[kind]);
    }
}
