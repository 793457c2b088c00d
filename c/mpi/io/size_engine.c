/* osu_io_write and osu_io_read: a sweep over sizes at one offset. */
#include "transfer.h"

#include <inttypes.h>
#include <stdlib.h>

const struct vmb_default io_size_defaults[] = {
    {"iterations", "8192:200:20"}, {"warmup", "8192:10:2"}, {0}};

static void add_table(struct vmb_run *run, const struct vmb_case_list *sizes,
                      struct io_variant variant)
{
    struct vmb_text title = {0};
    vmb_text_add(&title, "Access: %s, mode: %s, layout: %s", io_access_names[variant.access],
                 io_mode_names[variant.mode], io_layout_names[variant.layout]);
    for (size_t i = 0; i < sizes->count; i++)
        io_add_case(run, sizes->item[i], variant, title.chars);
    vmb_text_free(&title);
}

static bool plan(struct vmb_run *run)
{
    const struct io_settings *settings = run->state;
    const struct vmb_case_list sizes = run->cases;
    struct io_variant variant = {.offset = settings->offset};
    run->cases = (struct vmb_case_list){0};
    IO_EACH (layout, settings->layouts) {
        IO_EACH (access, settings->accesses) {
            IO_EACH (mode, settings->modes) {
                variant.layout = (enum io_layout)layout;
                variant.access = (enum io_access)access;
                variant.mode = (enum io_mode)mode;
                add_table(run, &sizes, variant);
            }
        }
    }
    free(sizes.item);
    return true;
}

static struct io_placement place(const struct vmb_run *run, const struct vmb_case *item,
                                 uint64_t bytes)
{
    const struct io_settings *settings = run->state;
    if (io_variant_of(run, item)->layout == IO_STRIDED)
        return io_strided(settings->offset, bytes, run->job.ranks, settings->block);
    return io_contiguous(settings->offset, bytes, run->job.ranks);
}

static uint64_t footprint(const struct vmb_run *run, const struct vmb_case *item)
{
    (void)run;
    return item->size;
}

static struct io_demand demand_of(const struct vmb_run *run, const struct vmb_case *item)
{
    const struct io_placement placement = place(run, item, item->size);
    return io_demand_of(&placement);
}

static bool open_file(struct vmb_run *run)
{
    return io_open(run, demand_of);
}

static void measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    const struct io_operation *operation = run->program->operation;
    const struct io_variant *variant = io_variant_of(run, item);
    vmb_record_integer(&result->fields, "offset", (int64_t)variant->offset);
    io_report_method(variant, result);
    vmb_record_text(&result->fields, "layout", io_layout_names[variant->layout]);
    vmb_text_add(&result->repeat, " --layout %s", io_layout_names[variant->layout]);

    struct vmb_message message;
    result->skipped = io_message_open(run, item, &message);
    if (result->skipped)
        return;
    const uint64_t bytes = io_file_bytes(item->type, message.payload);
    const struct io_transfer transfer = {variant, item, &message, place(run, item, bytes)};
    struct vmb_timing *timing[2] = {0};
    timing[operation->direction] = &result->timing;
    const double slowest = io_time_transfers(run, &transfer, timing, &result->verdict);
    const double bandwidth = (double)bytes * run->job.ranks / 1e6 / slowest;

    vmb_row_key(&result->columns, "# Size", item->size);
    vmb_row_figure(&result->columns, "Avg Latency(us)", result->timing.seconds * 1e6);
    vmb_row_figure(&result->columns, "Bandwidth (MB/s)", bandwidth);
    vmb_record_real(&result->fields, "bandwidth_mb_s", bandwidth);
    vmb_message_report(run, &message, result);
    vmb_message_close(&message);
}

static void print_heading(const struct vmb_run *run, bool is_first)
{
    const struct io_operation *operation = run->program->operation;
    const struct io_settings *settings = run->state;
    if (!is_first)
        return;
    io_print_heading(run, operation->direction == IO_WRITE, operation->direction == IO_READ);
    printf("# Offset: %" PRIu64 "\n", settings->offset);
}

const struct vmb_engine io_size_engine = {
    .options = io_options,
    .state_size = sizeof(struct io_state),
    .plan = plan,
    .footprint = footprint,
    .open = open_file,
    .measure = measure,
    .print_heading = print_heading,
    .close = io_close,
};
