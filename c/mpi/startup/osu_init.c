#include "startup.h"

static void print_times(const struct vmb_run *run, const struct vmb_result *result)
{
    const struct vmb_timing *timing = &result->timing;
    vmb_print_title(run);
    printf("nprocs: %d, min: %.0f ms, max: %.0f ms, avg: %.0f ms\n", run->job.ranks,
           1e3 * timing->fastest_seconds, 1e3 * timing->slowest_seconds, 1e3 * timing->seconds);
}

static const struct vmb_engine engine = {.measure = startup_measure, .print_result = print_times};

const struct vmb_program vmb_program = {
    .name = "osu_init",
    .title = "OSU MPI Init Test",
    .engine = &engine,
    STARTUP_PROGRAM,
};
