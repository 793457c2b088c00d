/* VMB_CLOCKS=OFFSET,PERCENT: rank r's clock is r times OFFSET seconds ahead, and its pace is r
 * times PERCENT higher. It works beside any VMB_FAULT. That strikes in MPI_Wtime only if it names
 * it; `frozen` then makes every reading the same, as a coarse clock's are in a short run. */
#include "fault.h"

#include <stdlib.h>

double MPI_Wtime(void)
{
    static struct {
        double origin, offset, pace;
    } clock;
    if (clock.pace == 0) {
        const char *text = getenv("VMB_CLOCKS");
        char *rest = NULL;
        int rank = 0;
        clock.pace = 1;
        if (text) {
            PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
            clock.origin = PMPI_Wtime();
            clock.offset = rank * strtod(text, &rest);
            clock.pace += rank * strtod(rest + 1, NULL) / 100;
        }
    }
    if (fault_names("MPI_Wtime") && fault_is(fault_begin("MPI_Wtime"), "frozen"))
        return 1;
    return clock.offset + (PMPI_Wtime() - clock.origin) * clock.pace;
}
