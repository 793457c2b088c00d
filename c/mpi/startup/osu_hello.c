#include "startup.h"

static void greet(const struct vmb_plan *plan, int ranks, const struct vmb_result *result)
{
    (void)result;
    vmb_print_title(plan);
    printf("This is a test with %d processes\n", ranks);
}

static const struct vmb_family family = {
    .name = "startup", .create = startup_create, .print_result = greet};

const struct vmb_program osu_hello = {
    .name = "osu_hello",
    .title = "OSU MPI Hello World Test",
    .family = &family,
    STARTUP_PROGRAM,
};
