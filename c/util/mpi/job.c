#include "mpi/job.h"

#include <stdlib.h>
#include <time.h>

static bool start_session(struct vmb_job *job)
{
#ifdef HAVE_MPI_SESSION_INIT
    MPI_Info info;
    MPI_Group everyone;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_SINGLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &job->session);
    MPI_Info_free(&info);
    MPI_Group_from_session_pset(job->session, "mpi://WORLD", &everyone);
    MPI_Comm_create_from_group(everyone, "vmb.benchmark", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                               &job->world.tested);
    MPI_Group_free(&everyone);
    job->has_session = true;
#endif
    return job->has_session;
}

/* MPI_Wtime may not be called before MPI has started. */
static double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void vmb_job_start(struct vmb_job *job, bool use_session, struct vmb_error *error)
{
    const double start = monotonic_seconds();
    if (!use_session || !start_session(job)) {
        /* Any higher thread level makes Open MPI lock in every call, which adds a quarter to an
         * 8-byte put. The threads of failure/ make no MPI call. */
        MPI_Init(NULL, NULL);
        job->world.tested = MPI_COMM_WORLD;
        if (use_session)
            vmb_fail(error, VMB_UNSUPPORTED, "-I needs MPI_Session_init, which this MPI lacks");
    }
    job->start_seconds = monotonic_seconds() - start;
    job->world = vmb_comm_of(job->world.tested);
}

void vmb_job_finish(struct vmb_job *job)
{
    /* A launcher kills the job at the first non-zero exit, so let rank 0 finish writing. */
    vmb_comm_barrier(&job->world);
    PMPI_Comm_free(&job->world.harness);
#ifdef HAVE_MPI_SESSION_INIT
    if (job->has_session) {
        MPI_Comm_free(&job->world.tested);
        MPI_Session_finalize(&job->session);
        return;
    }
#endif
    MPI_Finalize();
}

int vmb_launcher_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",    "PMIX_RANK",
                                            "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "FLUX_TASK_RANK",
                                            "SLURM_PROCID"};
    for (size_t i = 0; i < VMB_LENGTH(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value)
            return (int)strtol(value, NULL, 10);
    }
    return 0;
}
