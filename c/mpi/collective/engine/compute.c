#include "engine/compute.h"

#include "data/words.h"

#include <mpi.h>

double vmb_compute_until(struct vmb_compute *compute, double deadline)
{
    double now = 0;
    do {
        /* In registers, so that the work does not evict the message from the caches. */
        compute->sink = vmb_mix(compute->sink + VMB_WORD_STEP);
        now = MPI_Wtime();
    } while (now < deadline);
    return now;
}
