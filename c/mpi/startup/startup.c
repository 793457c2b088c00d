#include "startup.h"

#include "base/heap.h"
#include "run/watchdog.h"

#include <stdlib.h>

static void call_the_roll(const struct vmb_job *job, struct vmb_verdict *verdict)
{
    int *answers = vmb_allocate((size_t)job->ranks, sizeof *answers);
    for (int rank = 0; rank < job->ranks; rank++)
        answers[rank] = ~rank;
    vmb_watchdog_call("MPI_Allgather");
    MPI_Allgather(&job->rank, 1, MPI_INT, answers, 1, MPI_INT, job->comm);
    verdict->checked_calls = 1;
    for (int rank = 0; rank < job->ranks; rank++) {
        if (vmb_check_number(verdict, "rank gathered after start-up", rank, answers[rank]))
            continue;
        verdict->mismatch.index = rank;
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, "MPI_Allgather");
        break;
    }
    free(answers);
}

void startup_measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    const struct vmb_job *job = &run->job;
    struct vmb_timing *timing = &result->timing;
    (void)item;
    timing->iterations = 1;
    timing->seconds = vmb_job_reduce(job, job->start_seconds, MPI_SUM) / job->ranks;
    timing->fastest_seconds = vmb_job_reduce(job, job->start_seconds, MPI_MIN);
    timing->slowest_seconds = vmb_job_reduce(job, job->start_seconds, MPI_MAX);
    vmb_samples_add(&timing->batches, timing->seconds);
    vmb_record_real(&result->fields, "min_latency_us", vmb_figure(result, timing->fastest_seconds));
    vmb_record_real(&result->fields, "max_latency_us", vmb_figure(result, timing->slowest_seconds));
    if (run->settings.check.enabled)
        call_the_roll(job, &result->verdict);
}
