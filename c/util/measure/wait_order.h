/* The seeded order in which a rank completes the operations that it has in flight. */
#pragma once

#include "data/pattern.h"
#include "data/shuffle.h"

/* Outside the timed span. Ranks and threads need not keep to one order, so they do not. */
static inline void vmb_shuffle_waits(int *order, int count, struct vmb_round round, int rank,
                                     int thread)
{
    vmb_shuffle(order, count, vmb_pattern_key(round, (uint64_t)rank, (uint64_t)thread));
}

/* A loop and not a callback, since it lies in timed spans. */
#define VMB_IN_WAIT_ORDER(operation, order, count)                                                 \
    for (int turn = 0, operation; turn < (int)(count) && (operation = (order)[turn], true); turn++)
