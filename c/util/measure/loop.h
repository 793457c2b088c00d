/* The one loop: prepare, line up, run, verify. Ranks agree on counts outside the timed spans. */
#ifndef VMB_MEASURE_LOOP_H
#define VMB_MEASURE_LOOP_H

#include "measure/instance.h"
#include "mpi/comm.h"
#include "options/settings.h"

/* Collective. Runs every pass, and fills the zeroed entry of `timings` for each timed one. */
void vmb_run_passes(const struct vmb_instance *instance, const struct vmb_comm *comm,
                    const struct vmb_settings *settings, uint64_t size, struct vmb_timing *timings);
/* The most iterations that one timed pass can run. */
uint64_t vmb_most_iterations(const struct vmb_settings *settings, uint64_t size);
/* Collective. The timing of something that happened once, and took this rank `seconds`. */
struct vmb_timing vmb_timing_of_one(const struct vmb_comm *comm, double seconds);

#endif
