/* The dummy work that a non-blocking collective is overlapped with. */
#ifndef VMB_COLLECTIVE_COMPUTE_H
#define VMB_COLLECTIVE_COMPUTE_H

#include <stdint.h>

/* Starts zeroed. */
struct vmb_compute {
    uint64_t array_size; /* -a: work on the host has no use for it */
    volatile uint64_t sink;
};

/* Works, with no call that lets MPI progress, until MPI_Wtime() reaches `deadline`. Returns that
 * last reading of the clock. */
double vmb_compute_until(struct vmb_compute *compute, double deadline);

#endif
