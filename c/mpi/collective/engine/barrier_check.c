/* A rank that leaves tells the delayed rank so. If that message arrives before the delayed rank has
 * entered, the barrier is broken. No clocks are compared, so a slow rank raises no false alarm. */
#include "engine/barrier_check.h"

#include "base/sizes.h"
#include "run/watchdog.h"

#include <math.h>
#include <sched.h>

#define LEFT_TAG 1
#define SHORT_DELAY 1e-4 /* seconds, on top of a few barriers' time */
#define FIRST_TURNS 0.2  /* seconds for all ranks' first turns, which outlast a time slice */
#define LONGEST_DELAY 0.05

static void stay_out(struct vmb_trial *trial, double seconds)
{
    const struct vmb_job *job = &trial->run->job;
    MPI_Status status;
    int someone_left = 0;
    for (const double until = MPI_Wtime() + seconds; !someone_left;) {
        const bool is_last_look = MPI_Wtime() >= until;
        PMPI_Iprobe(MPI_ANY_SOURCE, LEFT_TAG, job->harness, &someone_left, &status);
        if (is_last_look)
            break;
        sched_yield();
    }
    if (!someone_left)
        return;
    struct vmb_mismatch *mismatch =
        vmb_verdict_note(trial->verdict, VMB_FAILED, "rank %d left before rank %d had entered",
                         status.MPI_SOURCE, job->rank);
    if (mismatch)
        mismatch->round = trial->calls;
}

static void checked_call(struct vmb_trial *trial, int delayed, double seconds)
{
    const struct vmb_job *job = &trial->run->job;
    vmb_job_barrier(job);
    if (job->rank == delayed)
        stay_out(trial, seconds);
    vmb_trial_start(trial);
    vmb_trial_complete(trial);
    if (job->rank != delayed)
        PMPI_Send(NULL, 0, MPI_BYTE, delayed, LEFT_TAG, job->harness);
    for (int i = 1; job->rank == delayed && i < job->ranks; i++)
        PMPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, LEFT_TAG, job->harness, MPI_STATUS_IGNORE);
    trial->calls++;
    trial->verdict->checked_calls++;
    vmb_verdict_pass(trial->verdict, 0);
    vmb_watchdog_progress();
}

void vmb_check_barrier(struct vmb_trial *trial, const struct vmb_timing *timing)
{
    const uint64_t ranks = (uint64_t)trial->run->job.ranks;
    const uint64_t calls =
        vmb_max(ranks, timing->iterations * (1 + trial->run->settings.validation_warmup));
    const double usual = fmin(LONGEST_DELAY, SHORT_DELAY + 3 * timing->slowest_seconds);
    const double first = fmin(LONGEST_DELAY, usual + FIRST_TURNS / (double)ranks);
    for (uint64_t call = 0; call < calls; call++)
        checked_call(trial, (int)(call % ranks), call < ranks ? first : usual);
}
