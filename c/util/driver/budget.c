/* The memory that a task's cases need, and the refusal of a task that cannot fit. */
#include "driver/task.h"

#include "base/sizes.h"
#include "memory/available.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct budget {
    const struct vmb_task *task;
    const struct vmb_context *context;
    const struct vmb_buffer_rules *rules;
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
    if (!context.groups->is_active)
        return (struct vmb_needs){0};
    return context.program->family->needs(budget->task->self, &context);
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
    const uint64_t footprint = vmb_buffer_set_footprint(budget->rules, needs);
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
        if (vmb_comm_first_rank(budget->context->groups->world,
                                shortage_for(budget, &needs).exists) < 0)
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

/* Raises the zeroed `most` to what every case needs. False on all ranks if that does not fit. */
static bool check_memory(const struct vmb_task *task, const struct vmb_context *context,
                         const struct vmb_buffer_rules *rules, struct vmb_needs *most)
{
    const struct vmb_case_list *cases = &task->plan.cases;
    struct budget budget = {.task = task,
                            .context = context,
                            .rules = rules,
                            .on_node = vmb_node_memory_available(""),
                            .in_process = vmb_address_space_available()};
    struct vmb_case largest = cases->item[0];
    if (!context->program->family->needs)
        return true;
    for (const struct vmb_case *item = cases->item; item < cases->item + cases->count; item++) {
        const struct vmb_needs needs = needs_of(&budget, item);
        most->other_bytes = vmb_max(most->other_bytes, needs.other_bytes);
        for (size_t i = 0; i < VMB_BUFFER_KINDS; i++) {
            struct vmb_buffer_need *need = &most->buffers[i];
            need->bytes = vmb_max(need->bytes, needs.buffers[i].bytes);
            need->copies = vmb_max(need->copies, needs.buffers[i].copies);
            need->is_received |= needs.buffers[i].is_received;
            need->is_fixed |= needs.buffers[i].is_fixed;
        }
        if (item->size > largest.size)
            largest = *item;
    }
    PMPI_Comm_split_type(context->groups->world->harness, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                         &budget.node);
    add_device(&budget);
    const struct shortage shortage = shortage_for(&budget, most);
    const bool fits = vmb_comm_first_rank(context->groups->world, shortage.exists) < 0;
    if (!fits) {
        const uint64_t fitting = largest_fitting(&budget, largest);
        if (shortage.exists)
            vmb_fail(context->error, VMB_OUT_OF_MEMORY,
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

void vmb_open_buffers(const struct vmb_task *task, const struct vmb_context *context,
                      struct vmb_buffer_set *buffers)
{
    const struct vmb_uses *uses = &context->settings->uses;
    const struct vmb_copies copies = vmb_copies_of(&task->plan);
    const struct vmb_buffer_rules rules = {.life = uses->buffers.life,
                                           .cycle_bytes = uses->buffers.cycle_bytes,
                                           .send_offset = uses->offsets.send,
                                           .receive_offset = uses->offsets.receive,
                                           .instances = (uint64_t)copies.threads *
                                                        (uint64_t)copies.in_flight,
                                           .is_checked = context->settings->check.enabled};
    struct vmb_needs most = {0};
    if (check_memory(task, context, &rules, &most))
        vmb_buffer_set_open(buffers, rules, &most, context->workspace);
}
