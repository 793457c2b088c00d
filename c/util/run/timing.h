/* Warm-up and timed iterations, with counts that all ranks agree on outside the timed spans. */
#ifndef VMB_RUN_TIMING_H
#define VMB_RUN_TIMING_H

#include "base/statistics.h"

#include <stdbool.h>
#include <stdint.h>

struct vmb_run;

/* Iterations run in stretches: begin, one or more batches, end. Ranks meet only between stretches.
 * `run` is required, and is called on every rank with the same counts. */
struct vmb_loop {
    void *context;
    void (*begin)(void *context);
    /* Runs a batch and returns the seconds that count. `counts` is false in the warm-up and in the
     * pass for -z. */
    double (*run)(void *context, uint64_t iterations, bool counts);
    void (*end)(void *context);
    bool times_each_call; /* every batch is one iteration, so -z needs no pass of its own */
    int timing_ranks;     /* ranks below this hold a clock; 0 means all */
};

struct vmb_timing {
    uint64_t iterations, warmup;
    double own_seconds;                               /* this rank's mean time for an iteration */
    double seconds, fastest_seconds, slowest_seconds; /* the mean and extremes of that over ranks */
    /* On rank 0, sorted, averaged over the ranks: each batch's mean, and for -z single calls. */
    struct vmb_samples batches, calls;
};

/* Collective. */
void vmb_time(struct vmb_run *run, uint64_t size, const struct vmb_loop *loop,
              struct vmb_timing *timing);
/* The most iterations that vmb_time() can run in all. */
uint64_t vmb_most_iterations(const struct vmb_run *run, uint64_t size);
void vmb_timing_free(struct vmb_timing *timing);

#endif
