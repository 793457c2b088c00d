#include "measure/common_start.h"

#include <math.h>

#define TOLERANCE 1e-6 /* seconds after the agreed time */
#define LONGEST_LEAD 0.01
#define LEAD_DECAY 0.9
#define TRIAL_AGREEMENTS 5
/* Ranks that share a core can never start together, and their run must still end. */
#define MOST_LATE_IN_A_ROW 8

static double now(const struct vmb_common_start *start)
{
    return vmb_global_time(&start->clock, MPI_Wtime());
}

struct vmb_common_start vmb_common_start_open(const struct vmb_comm *comm)
{
    struct vmb_common_start start = {.clock = vmb_global_clock_start(comm),
                                     .tolerance = fmax(TOLERANCE, 2 * MPI_Wtick())};
    double agreement = HUGE_VAL;
    for (int trial = 0; trial < TRIAL_AGREEMENTS; trial++) {
        const double last_ready = vmb_comm_reduce(comm, now(&start), MPI_MAX);
        agreement = fmin(agreement, now(&start) - last_ready);
    }
    start.lead = start.shortest_lead =
        vmb_comm_reduce(comm, 3 * agreement + start.tolerance, MPI_MAX);
    return start;
}

void vmb_common_start_wait(struct vmb_common_start *start, const struct vmb_comm *comm)
{
    double last_ready = vmb_comm_reduce(comm, now(start), MPI_MAX);
    if (last_ready > start->clock.due) {
        vmb_global_clock_correct(&start->clock, comm);
        last_ready = vmb_comm_reduce(comm, now(start), MPI_MAX);
    }
    start->agreed = last_ready + start->lead;
    while (now(start) < start->agreed) {
    }
}

bool vmb_common_start_accept(struct vmb_common_start *start, const struct vmb_comm *comm,
                             struct vmb_span *span)
{
    const double own_start = vmb_global_time(&start->clock, span->start);
    const double own_end = vmb_global_time(&start->clock, span->end);
    const double own[] = {-own_start, own_end, own_start > start->agreed + start->tolerance};
    double most[3];
    PMPI_Allreduce(own, most, 3, MPI_DOUBLE, MPI_MAX, comm->harness);
    const bool is_late = most[2] > 0;
    start->lead = fmax(start->shortest_lead,
                       is_late ? fmin(2 * start->lead, LONGEST_LEAD) : LEAD_DECAY * start->lead);
    start->late_in_a_row = is_late ? start->late_in_a_row + 1 : 0;
    if (is_late && start->late_in_a_row < MOST_LATE_IN_A_ROW) {
        start->tally.dropped += span->counts;
        return false;
    }
    start->late_in_a_row = 0;
    span->start = -most[0];
    span->end = most[1];
    start->tally.kept_late += is_late && span->counts;
    start->tally.own_seconds += span->counts ? own_end - span->start : 0;
    start->tally.clock_error = start->clock.error;
    return true;
}
