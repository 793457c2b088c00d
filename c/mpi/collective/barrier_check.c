/* Checks that no rank leaves a barrier before a delayed rank has entered it.
 *
 * A rank that leaves can tell the delayed rank so. If that message arrives before the delayed rank
 * has entered, the barrier is broken. Only this order decides, so a slow rank or a wrong clock
 * raises no false alarm.
 *
 * A call tests only the rank that enters last, so each rank needs a turn. If all told it of
 * leaving, that would be P^2 messages. So one witness always does, and any other rank once, when
 * its own clock says that it cannot have waited for the delay. */
#include "base/sizes.h"
#include "instance.h"

#include <math.h>
#include <sched.h>

#define WITNESS_TAG 1
#define SUSPICION_TAG 2
#define SHORT_DELAY 1e-4 /* seconds, on top of a few barriers' time */
#define FIRST_TURNS 0.2  /* seconds for all ranks' first turns, which outlast a time slice */
#define LONGEST_DELAY 0.05
#define SUSPICIOUS_SHARE 0.9 /* of the delay; the rest is for clocks that differ in pace */

/* The delays would spoil the timing, so these calls come after the timed ones: as many again, and
 * at least one for each rank, up to a number that keeps their cost in proportion. */
static uint64_t count_turns(void *self, const struct vmb_passes *earlier)
{
    struct collective_instance *call = self;
    const struct vmb_timing *bare = vmb_timing_of(earlier, collective_single_calls(call));
    const uint64_t ranks = (uint64_t)call->place.ranks;
    call->barrier.delay = fmin(LONGEST_DELAY, SHORT_DELAY + 3 * bare->slowest_seconds);
    call->barrier.first_delay =
        fmin(LONGEST_DELAY, call->barrier.delay + FIRST_TURNS / (double)ranks);
    call->barrier.suspicion = MPI_REQUEST_NULL;
    call->barrier.turns =
        vmb_max(vmb_min(ranks, VMB_MOST_TURNS),
                bare->iterations * (1 + call->context->settings->validation_warmup));
    return call->barrier.turns;
}

static int delayed_rank(const struct collective_instance *call)
{
    /* Too few turns are spread over all ranks, from a seeded start. */
    const uint64_t ranks = (uint64_t)call->place.ranks, stride = ranks / call->barrier.turns;
    const uint64_t start = ranks > call->barrier.turns ? call->round.seed % ranks : 0;
    return (int)((start + call->barrier.turn * vmb_max(1, stride)) % ranks);
}

/* Across an inter-communicator, a rank need only wait for the other group. */
static bool must_wait(const struct collective_instance *call, int rank)
{
    const int first_group = call->place.first_group;
    return !first_group || (rank < first_group) != (delayed_rank(call) < first_group);
}

/* The next rank in the first turns, and then each of the others that must wait. */
static int witness(const struct collective_instance *call)
{
    const uint64_t ranks = (uint64_t)call->place.ranks, turn = call->barrier.turn;
    const uint64_t first_group = (uint64_t)call->place.first_group, step = turn + turn / ranks;
    if (first_group)
        return (int)(must_wait(call, 0) ? step % first_group
                                        : first_group + step % (ranks - first_group));
    return (int)(((uint64_t)delayed_rank(call) + 1 + turn / ranks % (ranks - 1)) % ranks);
}

static double delay_of_turn(const struct collective_instance *call)
{
    const bool is_first_turn = call->barrier.turn < (uint64_t)call->place.ranks;
    return is_first_turn ? call->barrier.first_delay : call->barrier.delay;
}

/* Takes the suspicions that have come. Returns a rank that has left this turn's call, or -1. */
static int take_suspicions(struct collective_instance *call)
{
    const MPI_Comm harness = call->context->comm->harness;
    int leaver = -1;
    for (;;) {
        MPI_Status status;
        int has_come = 0;
        int64_t turn = 0;
        PMPI_Iprobe(MPI_ANY_SOURCE, SUSPICION_TAG, harness, &has_come, &status);
        if (!has_come)
            return leaver;
        PMPI_Recv(&turn, 1, MPI_INT64_T, status.MPI_SOURCE, SUSPICION_TAG, harness,
                  MPI_STATUS_IGNORE);
        call->barrier.suspicions_taken++;
        if (turn == (int64_t)call->barrier.turn)
            leaver = status.MPI_SOURCE;
    }
}

static int rank_known_to_have_left(struct collective_instance *call)
{
    int has_come = 0;
    PMPI_Iprobe(witness(call), WITNESS_TAG, call->context->comm->harness, &has_come,
                MPI_STATUS_IGNORE);
    return has_come ? witness(call) : take_suspicions(call);
}

static void stay_out(struct collective_instance *call)
{
    int leaver = -1;
    for (const double until = MPI_Wtime() + delay_of_turn(call); leaver < 0; sched_yield()) {
        const bool is_last_look = MPI_Wtime() >= until;
        leaver = rank_known_to_have_left(call);
        if (is_last_look)
            break;
    }
    if (leaver < 0)
        return;
    struct vmb_mismatch *mismatch =
        vmb_verdict_note(call->context->verdict, VMB_FAILED,
                         "rank %d left before rank %d had entered", leaver, call->place.rank);
    if (mismatch)
        mismatch->round = call->round.number;
}

/* The ranks line up next, so the delay starts after this moment on every rank. */
static void prepare(void *self, struct vmb_round round)
{
    struct collective_instance *call = self;
    collective_prepare(call, round);
    call->barrier.before_delay = MPI_Wtime();
}

static void run(void *self, uint64_t iterations)
{
    struct collective_instance *call = self;
    (void)iterations;
    if (call->place.rank == delayed_rank(call))
        stay_out(call);
    collective_start(call);
    collective_finish(call);
}

static void tell_if_suspicious(struct collective_instance *call)
{
    const double waited = MPI_Wtime() - call->barrier.before_delay;
    if (waited >= SUSPICIOUS_SHARE * delay_of_turn(call) ||
        call->barrier.suspicion != MPI_REQUEST_NULL)
        return;
    call->barrier.suspected_turn = (int64_t)call->barrier.turn;
    PMPI_Isend(&call->barrier.suspected_turn, 1, MPI_INT64_T, delayed_rank(call), SUSPICION_TAG,
               call->context->comm->harness, &call->barrier.suspicion);
}

/* A suspicion that came too late must not meet the next case. */
static void clear_suspicions(struct collective_instance *call)
{
    const int64_t sent = call->barrier.suspicion != MPI_REQUEST_NULL;
    while (vmb_comm_sum(call->context->comm, sent - call->barrier.suspicions_taken) > 0)
        take_suspicions(call);
    PMPI_Wait(&call->barrier.suspicion, MPI_STATUS_IGNORE);
}

static void tell_delayed_rank(void *self)
{
    struct collective_instance *call = self;
    const struct vmb_comm *comm = call->context->comm;
    if (comm->rank == delayed_rank(call))
        PMPI_Recv(NULL, 0, MPI_BYTE, witness(call), WITNESS_TAG, comm->harness, MPI_STATUS_IGNORE);
    else if (comm->rank == witness(call))
        PMPI_Send(NULL, 0, MPI_BYTE, delayed_rank(call), WITNESS_TAG, comm->harness);
    else if (must_wait(call, comm->rank))
        tell_if_suspicious(call);
    if (++call->barrier.turn == call->barrier.turns)
        clear_suspicions(call);
    call->context->verdict->checked_calls++;
    vmb_verdict_pass(call->context->verdict, 0);
}

const struct vmb_pass collective_barrier_check_pass = {.enter = count_turns,
                                                       .prepare = prepare,
                                                       .run = run,
                                                       .verify = tell_delayed_rank,
                                                       .runs_alone = true};
