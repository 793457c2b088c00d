#include "measure/global_clock.h"

#include <math.h>

#define CLOCK_TAG 3
#define ROUND_TRIPS 20
#define SHORTEST_BASE 1e-3 /* seconds between the two readings that give the first drift */
#define BASE_PER_ERROR 1000
#define LONGEST_BASE 0.2
#define LONGEST_TRUST 1.0 /* seconds; a clock's drift changes with its temperature */

struct estimate {
    struct vmb_clock_reading reading;
    double error;
};

/* The shortest round trip leaves the least doubt about when the parent read its clock. */
static struct estimate ask_parent(const struct vmb_comm *comm, int parent)
{
    struct estimate best = {.error = HUGE_VAL};
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        double answer[2];
        const double sent = MPI_Wtime();
        PMPI_Sendrecv(NULL, 0, MPI_BYTE, parent, CLOCK_TAG, answer, 2, MPI_DOUBLE, parent,
                      CLOCK_TAG, comm->harness, MPI_STATUS_IGNORE);
        const double half = (MPI_Wtime() - sent) / 2;
        if (answer[1] + half < best.error)
            best = (struct estimate){{sent + half, answer[0]}, answer[1] + half};
    }
    return best;
}

static void answer_child(const struct vmb_comm *comm, int child,
                         const struct vmb_global_clock *clock, double error)
{
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        PMPI_Recv(NULL, 0, MPI_BYTE, child, CLOCK_TAG, comm->harness, MPI_STATUS_IGNORE);
        const double answer[] = {vmb_global_time(clock, MPI_Wtime()), error};
        PMPI_Send(answer, 2, MPI_DOUBLE, child, CLOCK_TAG, comm->harness);
    }
}

/* Down a binomial tree, so that it takes log P steps. Returns the largest error of any rank. */
static double take_reading(struct vmb_global_clock *clock, const struct vmb_comm *comm,
                           bool is_first)
{
    const double now = MPI_Wtime();
    const int lowest_bit = comm->rank & -comm->rank;
    const struct estimate own = comm->rank == 0 ? (struct estimate){{now, now}, 0}
                                                : ask_parent(comm, comm->rank - lowest_bit);
    clock->latest = own.reading;
    if (is_first)
        clock->first = own.reading;
    else
        clock->pace =
            (own.reading.global - clock->first.global) / (own.reading.local - clock->first.local);
    for (int step = comm->rank == 0 ? 1 << 30 : lowest_bit / 2; step > 0; step /= 2) {
        if (step < comm->ranks - comm->rank)
            answer_child(comm, comm->rank + step, clock, own.error);
    }
    return vmb_comm_reduce(comm, own.error, MPI_MAX);
}

/* A drift is trusted for as long as it was observed, which keeps its error near a reading's. */
void vmb_global_clock_correct(struct vmb_global_clock *clock, const struct vmb_comm *comm)
{
    clock->error = fmax(clock->error, take_reading(clock, comm, false));
    const double observed = clock->latest.global - clock->first.global;
    clock->due = vmb_comm_reduce(
        comm, vmb_global_time(clock, MPI_Wtime()) + fmin(observed, LONGEST_TRUST), MPI_MAX);
}

struct vmb_global_clock vmb_global_clock_start(const struct vmb_comm *comm)
{
    struct vmb_global_clock clock = {.pace = 1};
    clock.error = take_reading(&clock, comm, true);
    const double base = fmin(SHORTEST_BASE + BASE_PER_ERROR * clock.error, LONGEST_BASE);
    for (const double until = MPI_Wtime() + base; MPI_Wtime() < until;) {
    }
    vmb_global_clock_correct(&clock, comm);
    return clock;
}
