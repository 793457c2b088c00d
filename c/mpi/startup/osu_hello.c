#include "startup.h"

static void greet(const struct vmb_run *run, const struct vmb_result *result)
{
    (void)result;
    vmb_print_title(run);
    printf("This is a test with %d processes\n", run->job.ranks);
}

static const struct vmb_engine engine = {.measure = startup_measure, .print_result = greet};

const struct vmb_program vmb_program = {
    .name = "osu_hello",
    .title = "OSU MPI Hello World Test",
    .engine = &engine,
    STARTUP_PROGRAM,
};
