/* Checks that no rank leaves a barrier before a delayed rank has entered it. */
#ifndef VMB_COLLECTIVE_BARRIER_CHECK_H
#define VMB_COLLECTIVE_BARRIER_CHECK_H

#include "engine/trial.h"

/* Collective. The delays would spoil the timing, so these calls come after the timed ones: as many
 * again, and at least one for each rank. */
void vmb_check_barrier(struct vmb_trial *trial, const struct vmb_timing *timing);

#endif
