/* osu_io_write and osu_io_read: a sweep over sizes at one offset. */
#include "transfer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const struct vmb_option_value io_size_defaults[] = {
    {"iterations", "8192:200:20"}, {"warmup", "8192:10:2"}, {0}};

static const struct vmb_dimension offset_dimension = {.field = "offset", .option = "offset"};

static bool plan_cases(void *self, struct vmb_plan *plan, struct vmb_error *error)
{
    const struct io_settings *settings = self;
    const struct vmb_case_list sizes = plan->cases;
    (void)error;
    plan->cases = (struct vmb_case_list){0};
    IO_EACH (layout, settings->layouts) {
        IO_EACH (access, settings->accesses) {
            IO_EACH (mode, settings->modes) {
                for (struct vmb_case *item = sizes.item; item < sizes.item + sizes.count; item++) {
                    vmb_case_set(item, &offset_dimension, settings->offset);
                    vmb_case_set(item, &io_access_dimension, (uint64_t)access);
                    vmb_case_set(item, &io_mode_dimension, (uint64_t)mode);
                    vmb_case_set(item, &io_layout_dimension, (uint64_t)layout);
                    snprintf(item->heading, sizeof item->heading,
                             "Access: %s, mode: %s, layout: %s", io_access_names[access],
                             io_mode_names[mode], io_layout_names[layout]);
                    vmb_case_list_add(&plan->cases, item);
                }
            }
        }
    }
    free(sizes.item);
    return true;
}

static struct io_placement place_bytes(const struct io_settings *settings,
                                       const struct vmb_case *item, int ranks, uint64_t bytes)
{
    const uint64_t offset = vmb_case_get(item, &offset_dimension);
    if (vmb_case_get(item, &io_layout_dimension) == IO_STRIDED)
        return io_strided(offset, bytes, ranks, settings->block);
    return io_contiguous(offset, bytes, ranks);
}

static struct io_placement place(const struct io_settings *settings, const struct vmb_case *item,
                                 int ranks)
{
    return place_bytes(settings, item, ranks, item->size);
}

static bool open_file(void *self, const struct vmb_plan *plan, const struct vmb_comm *comm,
                      struct vmb_error *error)
{
    return io_open(self, plan, comm, place, error);
}

static struct vmb_needs needs(const void *self, const struct vmb_context *context)
{
    (void)self;
    return (struct vmb_needs){.buffers = {{context->item->size, 1}}};
}

static void report(void *self, const struct vmb_timing *timings, struct vmb_result *result)
{
    const struct io_transfer *transfer = self;
    const struct vmb_context *context = transfer->file.context;
    const struct io_operation *operation = context->program->definition;
    result->timing = io_timing(timings, operation->direction);
    result->payload = transfer->message.payload;
    const double slowest = result->timing.iterations
                               ? transfer->slowest_seconds / (double)result->timing.iterations
                               : NAN;
    const double bandwidth =
        (double)transfer->placement.bytes * context->comm->ranks / 1e6 / slowest;
    vmb_row_key(&result->columns, "# Size", context->item->size);
    vmb_row_figure(&result->columns, "Avg Latency(us)", result->timing.seconds * 1e6);
    vmb_row_figure(&result->columns, "Bandwidth (MB/s)", bandwidth);
    vmb_record_real(&result->fields, "bandwidth_mb_s", bandwidth);
}

static void create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    const struct io_operation *operation = context->program->definition;
    const struct vmb_case *item = context->item;
    struct io_transfer *transfer = io_transfer_create(self, context, instance);
    instance->report = report;
    if (instance->skipped)
        return;
    const uint64_t bytes = io_file_bytes(item->type, transfer->message.payload);
    if (!io_transfer_open(transfer, place_bytes(self, item, context->comm->ranks, bytes)))
        return;
    instance->pass[operation->direction] = &io_passes[operation->direction];
    instance->pass[IO_READ + 1] = &io_more_rounds_pass;
    instance->pass[IO_READ + 2] = &io_flat_pass;
}

static void print_heading(const void *self, const struct vmb_plan *plan, int ranks, bool is_first)
{
    const struct io_operation *operation = plan->program->definition;
    const struct io_settings *settings = self;
    (void)ranks;
    if (!is_first)
        return;
    io_print_heading(settings, plan, operation->direction == IO_WRITE,
                     operation->direction == IO_READ);
    printf("# Offset: %" PRIu64 "\n", settings->offset);
}

const struct vmb_family io_size_family = {
    .name = "io",
    .traits = io_traits,
    .options = io_options,
    .size = sizeof(struct io_shared),
    .plan = plan_cases,
    .open = open_file,
    .close = io_close,
    .needs = needs,
    .create = create,
    .print_heading = print_heading,
};
