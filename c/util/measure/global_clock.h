/* Rank 0's clock, as every rank can estimate it from its own. */
#pragma once

#include "mpi/comm.h"

struct vmb_clock_reading {
    double local, global; /* at one moment */
};

struct vmb_global_clock {
    struct vmb_clock_reading first, latest;
    double pace;  /* global seconds in a local one */
    double error; /* the most that any rank's reading has been off, by its round trips */
    double due;   /* the global time, the same on all ranks, at which to correct it again */
};

/* Collective. */
struct vmb_global_clock vmb_global_clock_start(const struct vmb_comm *comm);
/* Collective. Takes a new offset, and the drift since the start. */
void vmb_global_clock_correct(struct vmb_global_clock *clock, const struct vmb_comm *comm);

static inline double vmb_global_time(const struct vmb_global_clock *clock, double local)
{
    return clock->latest.global + (local - clock->latest.local) * clock->pace;
}
