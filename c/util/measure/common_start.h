/* Starts a call on all ranks at an agreed time, and times it from first start to last finish. */
#pragma once

#include "measure/global_clock.h"
#include "measure/instance.h"

struct vmb_common_start {
    struct vmb_global_clock clock;
    double agreed;              /* the global time of the current start */
    double lead, shortest_lead; /* from the last rank's being ready to the start */
    double tolerance;
    int late_in_a_row;
    struct vmb_start_tally tally;
};

/* All of these are collective. */
struct vmb_common_start vmb_common_start_open(const struct vmb_comm *comm);
/* Returns at the agreed time, or as soon after it as this rank can. */
void vmb_common_start_wait(struct vmb_common_start *start, const struct vmb_comm *comm);
/* Turns this rank's span into that of all ranks, in global time. False if a rank started late, and
 * the call must be made again. */
bool vmb_common_start_accept(struct vmb_common_start *start, const struct vmb_comm *comm,
                             struct vmb_span *span);
