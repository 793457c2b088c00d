#include "startup.h"

#include "run/watchdog.h"

static void greet_next_rank(const struct vmb_job *job, struct vmb_verdict *verdict)
{
    static const char call[] = "MPI_Send/MPI_Irecv";
    const int previous = (job->rank + job->ranks - 1) % job->ranks;
    int heard = ~previous;
    MPI_Request request;
    vmb_watchdog_call(call);
    MPI_Irecv(&heard, 1, MPI_INT, previous, 0, job->comm, &request);
    MPI_Send(&job->rank, 1, MPI_INT, (job->rank + 1) % job->ranks, 0, job->comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    verdict->checked_calls = 1;
    vmb_verdict_pass(verdict, sizeof heard);
    if (!vmb_check_number(verdict, "number of the previous rank", previous, heard))
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, "%s", call);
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
    vmb_record_real(&result->fields, "fastest_rank_us",
                    vmb_figure(result, timing->fastest_seconds));
    vmb_record_real(&result->fields, "slowest_rank_us",
                    vmb_figure(result, timing->slowest_seconds));
    if (run->settings.check.enabled)
        greet_next_rank(job, &result->verdict);
}
