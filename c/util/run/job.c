#include "run/job.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef HAVE_MPI_SESSION_INIT
static bool start_session(struct vmb_job *job)
{
    MPI_Info info;
    MPI_Group everyone;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_SINGLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &job->session);
    MPI_Info_free(&info);
    MPI_Group_from_session_pset(job->session, "mpi://WORLD", &everyone);
    MPI_Comm_create_from_group(everyone, "vmb.benchmark", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                               &job->comm);
    MPI_Group_free(&everyone);
    return true;
}

static void finish_session(struct vmb_job *job)
{
    MPI_Comm_free(&job->comm);
    MPI_Session_finalize(&job->session);
}
#else
static bool start_session(struct vmb_job *job)
{
    (void)job;
    return false;
}

static void finish_session(struct vmb_job *job)
{
    (void)job;
}
#endif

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
         * 8-byte put. The watchdog's thread makes no MPI call but a last MPI_Abort. */
        MPI_Init(NULL, NULL);
        job->comm = MPI_COMM_WORLD;
        if (use_session)
            vmb_fail(error, VMB_UNSUPPORTED, "-I needs MPI_Session_init, which this MPI lacks");
    }
    job->start_seconds = monotonic_seconds() - start;
    job->started = true;
    PMPI_Comm_dup(job->comm, &job->harness);
    PMPI_Comm_rank(job->comm, &job->rank);
    PMPI_Comm_size(job->comm, &job->ranks);
}

void vmb_job_finish(struct vmb_job *job)
{
    /* A launcher kills the job at the first non-zero exit, so let rank 0 finish writing. */
    vmb_job_barrier(job);
    PMPI_Comm_free(&job->harness);
    if (job->comm == MPI_COMM_WORLD)
        MPI_Finalize();
    else
        finish_session(job);
    job->started = false;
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

/* On the communicator under test, as in OMB: a library may tune it apart from a duplicate, and the
 * way that ranks leave a barrier shows in the call that is timed next. */
void vmb_job_barrier(const struct vmb_job *job)
{
    PMPI_Barrier(job->comm);
}

void vmb_job_wait_at(const struct vmb_job *job, int waiter)
{
    const int tag = 32767; /* the largest that every library has, and no other user of `harness` */
    if (job->rank != waiter)
        PMPI_Send(NULL, 0, MPI_BYTE, waiter, tag, job->harness);
    for (int i = 1; job->rank == waiter && i < job->ranks; i++)
        PMPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, tag, job->harness, MPI_STATUS_IGNORE);
}

static int64_t reduce_integer(const struct vmb_job *job, int64_t value, MPI_Op op)
{
    int64_t result = 0;
    PMPI_Allreduce(&value, &result, 1, MPI_INT64_T, op, job->harness);
    return result;
}

int64_t vmb_job_max(const struct vmb_job *job, int64_t value)
{
    return reduce_integer(job, value, MPI_MAX);
}

int64_t vmb_job_sum(const struct vmb_job *job, int64_t value)
{
    return reduce_integer(job, value, MPI_SUM);
}

double vmb_job_reduce(const struct vmb_job *job, double value, MPI_Op op)
{
    double result = 0;
    PMPI_Allreduce(&value, &result, 1, MPI_DOUBLE, op, job->harness);
    return result;
}

int vmb_job_first_rank(const struct vmb_job *job, bool says)
{
    const int first = (int)reduce_integer(job, says ? job->rank : job->ranks, MPI_MIN);
    return first < job->ranks ? first : -1;
}

void vmb_job_broadcast(const struct vmb_job *job, void *bytes, size_t count, int root)
{
    PMPI_Bcast(bytes, (int)count, MPI_BYTE, root, job->harness);
}

struct vmb_words vmb_job_gather_text(const struct vmb_job *job, const char *text)
{
    const size_t count = job->rank == 0 ? (size_t)job->ranks : 0;
    const int length = (int)strlen(text);
    int *lengths = vmb_allocate(count, sizeof(int)), *starts = vmb_allocate(count + 1, sizeof(int));
    PMPI_Gather(&length, 1, MPI_INT, lengths, 1, MPI_INT, 0, job->harness);
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + lengths[i];
    char *all = vmb_allocate((size_t)starts[count], 1);
    PMPI_Gatherv(text, length, MPI_CHAR, all, lengths, starts, MPI_CHAR, 0, job->harness);

    struct vmb_words texts = {vmb_allocate(count, sizeof(char *)), count};
    for (size_t i = 0; i < count; i++)
        texts.word[i] = vmb_trimmed(all + starts[i], (size_t)lengths[i]);
    free(all);
    free(lengths);
    free(starts);
    return texts;
}
