#include "startup.h"

static void print_times(const struct vmb_plan *plan, int ranks, const struct vmb_result *result)
{
    const struct vmb_timing *timing = &result->timing;
    vmb_print_title(plan);
    printf("nprocs: %d, min: %.0f ms, max: %.0f ms, avg: %.0f ms\n", ranks,
           1e3 * timing->fastest_seconds, 1e3 * timing->slowest_seconds, 1e3 * timing->seconds);
}

static const struct vmb_family family = {
    .name = "startup", .create = startup_create, .print_result = print_times};

const struct vmb_program osu_init = {
    .name = "osu_init",
    .title = "OSU MPI Init Test",
    .family = &family,
    STARTUP_PROGRAM,
};
