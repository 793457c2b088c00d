/* The main() of every executable. The build defines VMB_CATALOGUE(X) as X(entry) for each program
 * in it: one for an osu_* program, and all for the runner. */
#include "driver/launch.h"

#define DECLARATION(entry) extern const struct vmb_program entry;
#define ADDRESS(entry) &entry,

VMB_CATALOGUE(DECLARATION)

int main(int argc, char **argv)
{
    static const struct vmb_program *const catalogue[] = {VMB_CATALOGUE(ADDRESS) 0};
    return catalogue[1] ? vmb_run_commands(catalogue, argc, argv)
                        : vmb_run_program(catalogue[0], argc, argv);
}
