/* Checks that no rank leaves a barrier before a delayed rank has entered it.
 *
 * A rank that leaves tells the delayed rank so. If that message arrives before the delayed rank has
 * entered, the barrier is broken. No clocks are compared, so a slow rank raises no false alarm. */
#include "base/sizes.h"
#include "instance.h"

#include <math.h>
#include <sched.h>

#define LEFT_TAG 1
#define SHORT_DELAY 1e-4 /* seconds, on top of a few barriers' time */
#define FIRST_TURNS 0.2  /* seconds for all ranks' first turns, which outlast a time slice */
#define LONGEST_DELAY 0.05

/* The delays would spoil the timing, so these calls come after the timed ones: as many again, and
 * at least one for each rank. */
static uint64_t count_turns(void *self, const struct vmb_timing *earlier)
{
    struct collective_instance *call = self;
    const struct vmb_timing *bare = &earlier[PASS_BARE];
    const uint64_t ranks = (uint64_t)call->place.ranks;
    call->barrier.delay = fmin(LONGEST_DELAY, SHORT_DELAY + 3 * bare->slowest_seconds);
    call->barrier.first_delay =
        fmin(LONGEST_DELAY, call->barrier.delay + FIRST_TURNS / (double)ranks);
    return vmb_max(ranks, bare->iterations * (1 + call->context->settings->validation_warmup));
}

static int delayed_rank(const struct collective_instance *call)
{
    return (int)(call->barrier.turn % (uint64_t)call->place.ranks);
}

static void stay_out(const struct collective_instance *call, double seconds)
{
    const struct vmb_comm *comm = call->context->comm;
    MPI_Status status;
    int someone_left = 0;
    for (const double until = MPI_Wtime() + seconds; !someone_left;) {
        const bool is_last_look = MPI_Wtime() >= until;
        PMPI_Iprobe(MPI_ANY_SOURCE, LEFT_TAG, comm->harness, &someone_left, &status);
        if (is_last_look)
            break;
        sched_yield();
    }
    if (!someone_left)
        return;
    struct vmb_mismatch *mismatch =
        vmb_verdict_note(call->context->verdict, VMB_FAILED,
                         "rank %d left before rank %d had entered", status.MPI_SOURCE, comm->rank);
    if (mismatch)
        mismatch->round = call->round.number;
}

static void run(void *self, uint64_t iterations)
{
    struct collective_instance *call = self;
    const bool is_first_turn = call->barrier.turn < (uint64_t)call->place.ranks;
    (void)iterations;
    if (call->place.rank == delayed_rank(call))
        stay_out(call, is_first_turn ? call->barrier.first_delay : call->barrier.delay);
    collective_start(call);
    collective_finish(call);
}

static void tell_delayed_rank(void *self)
{
    struct collective_instance *call = self;
    const struct vmb_comm *comm = call->context->comm;
    const int delayed = delayed_rank(call);
    if (comm->rank != delayed)
        PMPI_Send(NULL, 0, MPI_BYTE, delayed, LEFT_TAG, comm->harness);
    for (int i = 1; comm->rank == delayed && i < comm->ranks; i++)
        PMPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, LEFT_TAG, comm->harness, MPI_STATUS_IGNORE);
    call->barrier.turn++;
    call->context->verdict->checked_calls++;
    vmb_verdict_pass(call->context->verdict, 0);
}

const struct vmb_pass collective_barrier_check_pass = {
    .enter = count_turns, .prepare = collective_prepare, .run = run, .verify = tell_delayed_rank};
