/* osu_io_large_offset and its Fortran forms: one checked row for each offset. */
#include "offset_rows.h"
#include "transfer.h"

#include "base/sizes.h"
#include "run/cases.h"
#include "run/watchdog.h"

#include <inttypes.h>
#include <stdlib.h>

#define TWO_TO_THE(power) (UINT64_C(1) << (power))
#define REPORTED_OFFSET UINT64_C(11224716512) /* where an application's write once failed */
#define ABOVE_BYTES 4096
#define OFFSET_WIDTH 14

const struct vmb_default io_offset_defaults[] = {
    {"message-size", "4096:4096"},
    {"type", "mpi_int"},
    {"iterations", "1"},
    {"warmup", "0"},
    {"access", "all"},
    {"mode", "independent,collective"},
    {"timeout", "120"},
    {0},
};

struct table {
    struct vmb_run *run;
    struct vmb_case item;
    struct io_variant variant;
    const char *title;
};

static void add_row(struct table table, uint64_t offset)
{
    table.variant.offset = offset;
    io_add_case(table.run, table.item, table.variant, table.title);
}

static void add_rows_around(struct table table, uint64_t boundary)
{
    struct table below = table;
    below.variant.ends_at_offset = true;
    add_row(below, boundary);
    add_row(table,
            boundary - vmb_min(boundary, (table.item.count + 1) / 2 * table.item.type->size));
    add_row(table, boundary);
    add_row(table, boundary + ABOVE_BYTES);
}

static void add_transfer_rows(struct table table)
{
    const struct io_settings *settings = table.run->state;
    const bool is_listed = vmb_command_has(&table.run->command, "offset");
    const unsigned usual_etypes = 1U << IO_BYTES | (is_listed ? 0 : 1U << IO_ELEMENTS);
    IO_EACH (etype, settings->etypes ? settings->etypes : usual_etypes) {
        table.variant.etype = (enum io_etype)etype;
        if (is_listed) {
            for (size_t i = 0; i < settings->offsets.count; i++)
                add_row(table, settings->offsets.size[i]);
        } else if (etype == IO_BYTES) {
            add_rows_around(table, TWO_TO_THE(31));
            add_rows_around(table, TWO_TO_THE(32));
            add_row(table, REPORTED_OFFSET);
        } else {
            add_rows_around(table, TWO_TO_THE(31) * table.item.type->size);
        }
    }
}

static void add_transfer_tables(struct vmb_run *run, struct vmb_case item)
{
    const struct io_settings *settings = run->state;
    IO_EACH (access, settings->accesses) {
        IO_EACH (mode, settings->modes) {
            const struct io_variant variant = {.access = (enum io_access)access,
                                               .mode = (enum io_mode)mode};
            struct vmb_text title = {0};
            vmb_text_add(&title, "Access: %s, mode: %s, bytes per rank: %" PRIu64,
                         io_access_names[access], io_mode_names[mode], item.size);
            add_transfer_rows((struct table){run, item, variant, title.chars});
            vmb_text_free(&title);
        }
    }
}

static struct vmb_case case_of_ints(uint64_t bytes)
{
    return (struct vmb_case){
        .type = vmb_type(VMB_TYPE_INT), .size = bytes, .count = bytes / sizeof(int)};
}

static void add_query_table(struct vmb_run *run, enum io_query query)
{
    const struct io_settings *settings = run->state;
    uint64_t usual[] = {TWO_TO_THE(31), TWO_TO_THE(32) + ABOVE_BYTES, REPORTED_OFFSET};
    const struct vmb_size_list offsets = settings->offsets.count
                                             ? settings->offsets
                                             : (struct vmb_size_list){usual, VMB_LENGTH(usual)};
    const struct io_variant variant = {.kind = IO_ROW_QUERY, .query = query};
    struct vmb_text title = {0};
    vmb_text_add(&title, "Query: %s", io_query_names[query]);
    for (size_t i = 0; i < offsets.count; i++)
        add_row(
            (struct table){run, case_of_ints(IO_QUERY_INTS * sizeof(int)), variant, title.chars},
            offsets.size[i]);
    vmb_text_free(&title);
}

static bool plan(struct vmb_run *run)
{
    const struct io_settings *settings = run->state;
    const struct vmb_case_list sizes = run->cases;
    /* Which offsets fail is the result. */
    run->settings.check.enabled = run->settings.keep_going = true;
    run->cases = (struct vmb_case_list){0};
    for (size_t i = 0; i < sizes.count; i++)
        add_transfer_tables(run, sizes.item[i]);
    free(sizes.item);
    if (settings->dense)
        io_add_case(run, case_of_ints(IO_DENSE_BYTES),
                    (struct io_variant){.kind = IO_ROW_DENSE, .offset = IO_DENSE_BYTES},
                    "Dense: one integer after exactly 2 GiB");
    IO_EACH (query, settings->queries)
        add_query_table(run, (enum io_query)query);
    return run->cases.count > 0 ||
           vmb_fail(&run->error, VMB_USAGE, "--offset: 'none' needs --dense or --queries");
}

static uint64_t footprint(const struct vmb_run *run, const struct vmb_case *item)
{
    const bool is_dense = io_variant_of(run, item)->kind == IO_ROW_DENSE;
    return is_dense ? io_dense_footprint(item->size, run->job.ranks) : item->size;
}

static struct io_placement place(const struct vmb_run *run, const struct vmb_case *item)
{
    const struct io_variant *variant = io_variant_of(run, item);
    const uint64_t bytes = io_file_bytes(item->type, item->count * item->type->size);
    const uint64_t before =
        variant->ends_at_offset ? vmb_size_product(bytes, (uint64_t)run->job.ranks) : 0;
    if (variant->kind == IO_ROW_DENSE)
        return io_contiguous(0, bytes + sizeof(int), 1);
    return io_contiguous(variant->offset - vmb_min(before, variant->offset), bytes,
                         variant->kind == IO_ROW_QUERY ? 1 : run->job.ranks);
}

static struct io_demand demand_of(const struct vmb_run *run, const struct vmb_case *item)
{
    const struct io_placement placement = place(run, item);
    return io_demand_of(&placement);
}

static bool open_file(struct vmb_run *run)
{
    return io_open(run, demand_of);
}

static void measure_transfers(struct vmb_run *run, const struct vmb_case *item,
                              struct vmb_result *result)
{
    const struct io_variant *variant = io_variant_of(run, item);
    const bool in_elements = variant->etype == IO_ELEMENTS;
    struct vmb_message message;
    const struct io_transfer transfer = {variant, item, &message, place(run, item)};
    io_report_method(variant, result);
    vmb_record_text(&result->fields, "etype", io_etype_names[variant->etype]);
    vmb_text_add(&result->repeat, " --etype %s --offset %" PRIu64, io_etype_names[variant->etype],
                 transfer.placement.offset);
    result->skipped = in_elements && vmb_type_is_padded_pair(item->type)
                          ? "a pair with padding is not used as an etype"
                          : io_message_open(run, item, &message);
    if (result->skipped)
        return;
    struct vmb_timing reads = {0};
    struct vmb_timing *const timing[] = {[IO_WRITE] = &result->timing, [IO_READ] = &reads};
    io_time_transfers(run, &transfer, timing, &result->verdict);
    vmb_row_figure(&result->columns, "Write Latency(us)", result->timing.seconds * 1e6);
    vmb_row_figure(&result->columns, "Read Latency(us)", reads.seconds * 1e6);
    vmb_row_cell(&result->columns, "Etype Size", VMB_COLUMN_WIDTH, "%u",
                 in_elements ? item->type->size : 1);
    vmb_record_real(&result->fields, "read_latency_us", reads.seconds * 1e6);
    vmb_timing_free(&reads);
    vmb_message_close(&message);
}

static void measure_once(struct vmb_run *run, const struct io_variant *variant,
                         struct vmb_result *result)
{
    const bool is_dense = variant->kind == IO_ROW_DENSE;
    const char *name = is_dense ? "dense" : io_query_names[variant->query];
    vmb_record_text(&result->fields, "check", name);
    if (is_dense) {
        vmb_text_add(&result->repeat, "--offset none");
    } else {
        vmb_text_add(&result->repeat,
                     "--queries=%s --offset %" PRIu64 " --access at --mode independent", name,
                     variant->offset);
        result->skipped = io_query_obstacle(variant->query, variant->offset);
    }
    if (result->skipped)
        return;
    const double own = is_dense
                           ? io_run_dense(run, &result->verdict)
                           : io_run_query(run, variant->query, variant->offset, &result->verdict);
    result->timing.iterations = 1;
    result->timing.seconds = vmb_job_reduce(&run->job, own, MPI_SUM) / run->job.ranks;
    vmb_samples_add(&result->timing.batches, result->timing.seconds);
    vmb_row_figure(&result->columns, "Avg Latency(us)", result->timing.seconds * 1e6);
}

static void measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    const struct io_variant *variant = io_variant_of(run, item);
    const uint64_t offset =
        variant->kind == IO_ROW_TRANSFER ? place(run, item).offset : variant->offset;
    struct vmb_text text = {0};
    vmb_describe_case(item, &text);
    vmb_text_add(&text, ", offset %" PRIu64, offset);
    vmb_watchdog_case(text.chars, item->size);
    vmb_text_free(&text);

    vmb_text_add(&result->columns.titles, "%-*s", OFFSET_WIDTH, "# Offset");
    vmb_text_add(&result->columns.values, "%-*" PRIu64, OFFSET_WIDTH, offset);
    vmb_record_integer(&result->fields, "offset", (int64_t)offset);
    if (variant->kind == IO_ROW_TRANSFER)
        measure_transfers(run, item, result);
    else
        measure_once(run, variant, result);

    /* The driver's description of a case has no offset. */
    struct vmb_mismatch *mismatch = &result->verdict.mismatch;
    vmb_text_add(&text, "offset %" PRIu64 ": %s", offset, mismatch->what);
    snprintf(mismatch->what, sizeof mismatch->what, "%s", text.chars);
    vmb_text_free(&text);
}

static void print_heading(const struct vmb_run *run, bool is_first)
{
    if (is_first)
        io_print_heading(run, true, true);
}

const struct vmb_engine io_offset_engine = {
    .options = io_options,
    .state_size = sizeof(struct io_state),
    .plan = plan,
    .footprint = footprint,
    .open = open_file,
    .measure = measure,
    .print_heading = print_heading,
    .close = io_close,
};
