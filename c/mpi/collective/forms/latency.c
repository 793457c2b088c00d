#include "forms/form.h"

#include <inttypes.h>

void vmb_begin_row(const struct vmb_trial *trial, const char *title, struct vmb_result *result)
{
    const double figure = result->timing.seconds * 1e6;
    if (trial->traits & VMB_NO_DATA) {
        char heading[32];
        const int width = snprintf(heading, sizeof heading, "# %s", title);
        vmb_row_cell(&result->columns, heading, width, "%.2f", figure);
    } else {
        vmb_row_key(&result->columns, "# Size", trial->item->size);
        vmb_row_figure(&result->columns, title, figure);
    }
}

struct vmb_timing vmb_measure_latency(struct vmb_trial *trial, struct vmb_result *result)
{
    const struct vmb_timing *timing = &result->timing;
    vmb_trial_time(trial, NULL, NULL, &result->timing);
    vmb_begin_row(trial, "Avg Latency(us)", result);
    if (trial->state->options.full) {
        vmb_row_figure(&result->columns, "Min Latency(us)", timing->fastest_seconds * 1e6);
        vmb_row_figure(&result->columns, "Max Latency(us)", timing->slowest_seconds * 1e6);
        vmb_row_cell(&result->columns, "Iterations", 12, "%" PRIu64, timing->iterations);
    }
    return *timing;
}
