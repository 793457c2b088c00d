#include "run/emit.h"

#include "run/findings.h"

#include <errno.h>
#include <string.h>

static bool is_bandwidth(const struct vmb_result *result)
{
    return result->bytes_per_iteration > 0;
}

double vmb_figure(const struct vmb_result *result, double seconds)
{
    if (is_bandwidth(result))
        return result->bytes_per_iteration / 1e6 / seconds;
    return seconds * 1e6 /
           (result->operations_per_iteration ? result->operations_per_iteration : 1);
}

static struct vmb_samples sorted_figures(const struct vmb_result *result,
                                         const struct vmb_samples *times)
{
    struct vmb_samples figures = {0};
    for (size_t i = 0; i < times->count; i++)
        vmb_samples_add(&figures, vmb_figure(result, times->value[i]));
    vmb_samples_sort(&figures);
    return figures;
}

static struct vmb_samples figures_of_calls(const struct vmb_result *result)
{
    const struct vmb_timing *timing = &result->timing;
    return sorted_figures(result, timing->calls.count ? &timing->calls : &timing->batches);
}

void vmb_print_title(const struct vmb_run *run)
{
    const char *title = run->program->title, *mark = strchr(title, '@');
    if (mark)
        printf("# %.*s%s%s v%s\n", (int)(mark - title), title, run->accelerator.tag, mark + 1,
               PACKAGE_VERSION);
    else
        printf("# %s v%s\n", title, PACKAGE_VERSION);
}

static bool starts_table(const struct vmb_case *item, const struct vmb_case *above)
{
    return !above || item->type != above->type || item->op != above->op ||
           item->variant_name != above->variant_name;
}

static void print_heading(const struct vmb_run *run, const struct vmb_case *item, bool is_first)
{
    if (run->program->engine->print_heading) {
        run->program->engine->print_heading(run, is_first);
    } else if (is_first) {
        printf("\n");
        vmb_print_title(run);
    }
    if (item->type && (!run->program->hides_default_type || vmb_command_has(&run->command, "type")))
        printf("# Datatype: %s.\n", item->type->name);
    if (vmb_command_has(&run->command, "op") && vmb_op_name(item->op))
        printf("# Operation: %s.\n", vmb_op_name(item->op));
    if (item->variant_name)
        printf("# %s\n", item->variant_name);
    vmb_accelerator_print(run);
}

static const char *validation_word(const struct vmb_run *run, enum vmb_outcome outcome)
{
    if (run->program->features & VMB_HAS_PLAIN_CHECK)
        return vmb_outcome_name(outcome);
    return outcome == VMB_FAILED ? "Fail" : outcome >= VMB_PASSED ? "Pass" : "Skip";
}

static void add_percentile_columns(const struct vmb_percentiles *percentiles,
                                   struct vmb_result *result)
{
    if (percentiles->count == 0)
        return;
    struct vmb_samples figures = figures_of_calls(result);
    for (size_t i = 0; i < percentiles->count; i++) {
        char title[32];
        snprintf(title, sizeof title, " P%u Tail %s", percentiles->percent[i],
                 is_bandwidth(result) ? "BW(MB/s)" : "Lat(us)");
        vmb_row_figure(&result->columns, title, vmb_percentile(&figures, percentiles->percent[i]));
    }
    vmb_samples_free(&figures);
}

void vmb_print_row(struct vmb_run *run, const struct vmb_case *item, const struct vmb_case *above,
                   struct vmb_result *result)
{
    if (run->program->engine->print_result) {
        run->program->engine->print_result(run, result);
        vmb_flush_stdout(&run->error);
        return;
    }
    struct vmb_row *row = &result->columns;
    if (row->values.length == 0) {
        const char *latency =
            run->program->latency_title ? run->program->latency_title : "Avg Latency(us)";
        vmb_row_key(row, "# Size", item->size);
        vmb_row_figure(row, is_bandwidth(result) ? "Bandwidth (MB/s)" : latency,
                       vmb_figure(result, result->timing.seconds));
    }
    if (run->settings.check.enabled)
        vmb_row_cell(row, "Validation", VMB_COLUMN_WIDTH, "%s",
                     validation_word(run, result->verdict.outcome));
    add_percentile_columns(&run->settings.percentiles, result);
    vmb_row_append(row, &result->last_columns);
    if (starts_table(item, above)) {
        print_heading(run, item, !above);
        printf("%s\n", vmb_text_string(&row->titles));
    }
    printf("%s\n", vmb_text_string(&row->values));
    vmb_flush_stdout(&run->error);
}

static void record_figures(const struct vmb_run *run, const struct vmb_result *result,
                           struct vmb_record *record)
{
    const struct vmb_timing *timing = &result->timing;
    struct vmb_samples figures = sorted_figures(result, &timing->batches);
    const struct vmb_median median = vmb_median_of(&figures);
    vmb_record_real(record, is_bandwidth(result) ? "bandwidth_mb_s" : "latency_us",
                    vmb_figure(result, timing->seconds));
    vmb_record_integer(record, "iterations", (int64_t)timing->iterations);
    vmb_record_integer(record, "warmup", (int64_t)timing->warmup);
    vmb_record_integer(record, "samples", (int64_t)figures.count);
    vmb_record_real(record, "median", median.value);
    vmb_record_real(record, "median_low", median.low);
    vmb_record_real(record, "median_high", median.high);
    vmb_record_text(record, "interval", "95%, within one launch");
    vmb_samples_free(&figures);

    const struct vmb_percentiles *percentiles = &run->settings.percentiles;
    if (percentiles->count == 0)
        return;
    struct vmb_record tail = {0};
    figures = figures_of_calls(result);
    for (size_t i = 0; i < percentiles->count; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u", percentiles->percent[i]);
        vmb_record_real(&tail, name, vmb_percentile(&figures, percentiles->percent[i]));
    }
    vmb_record_nest(record, "percentiles", &tail);
    vmb_samples_free(&figures);
}

void vmb_write_result(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    const struct vmb_verdict *verdict = &result->verdict;
    struct vmb_record record = {0};
    vmb_record_text(&record, "record", "result");
    vmb_record_text(&record, "benchmark", run->program->name);
    vmb_record_integer(&record, "size", (int64_t)item->size);
    vmb_record_text(&record, "datatype", item->type ? item->type->name : NULL);
    vmb_record_text(&record, "op", vmb_op_name(item->op));
    vmb_record_integer(&record, "ranks", run->job.ranks);
    vmb_accelerator_record(run, &record);
    vmb_record_take(&record, &result->fields);
    if (result->skipped)
        vmb_record_text(&record, "reason", result->skipped);
    else
        record_figures(run, result, &record);
    vmb_record_text(&record, "validation",
                    vmb_outcome_name(result->skipped ? VMB_SKIPPED : verdict->outcome));
    vmb_record_integer(&record, "checked_calls", (int64_t)verdict->checked_calls);
    vmb_record_integer(&record, "checked_bytes", (int64_t)verdict->checked_bytes);
    if (verdict->outcome >= VMB_WARNING)
        vmb_report_mismatch(run, item, result, &record);
    vmb_output_write(&run->output, &record, &run->error);
}

bool vmb_flush_stdout(struct vmb_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           vmb_fail(error, VMB_RUNTIME, "cannot write to standard output: %s", strerror(errno));
}
