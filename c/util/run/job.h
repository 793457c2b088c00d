/* Starting and ending MPI, and the harness's own communication.
 *
 * That communication goes through PMPI, so that profilers and fault injectors see only the calls
 * under test. It uses signed integers and doubles: libraries have got unsigned maxima wrong. */
#ifndef VMB_RUN_JOB_H
#define VMB_RUN_JOB_H

#include "base/text.h"
#include "config.h"

#include <mpi.h>
#include <stdint.h>

struct vmb_job {
    bool started;
    MPI_Comm comm;    /* for the calls under test */
    MPI_Comm harness; /* the same ranks, for everything else */
    int rank, ranks;
    double start_seconds; /* that this rank spent in starting MPI */
#ifdef HAVE_MPI_SESSION_INIT
    MPI_Session session;
#endif
};

/* Without sessions in the library, `use_session` starts MPI the usual way and sets `error`. */
void vmb_job_start(struct vmb_job *job, bool use_session, struct vmb_error *error);
void vmb_job_finish(struct vmb_job *job);
/* The rank that a launcher announces, for output before MPI starts. 0 without a launcher. */
int vmb_launcher_rank(void);

void vmb_job_barrier(const struct vmb_job *job);
/* Half a barrier, without a collective: only `waiter` waits, in a receive. */
void vmb_job_wait_at(const struct vmb_job *job, int waiter);
int64_t vmb_job_max(const struct vmb_job *job, int64_t value);
int64_t vmb_job_sum(const struct vmb_job *job, int64_t value);
double vmb_job_reduce(const struct vmb_job *job, double value, MPI_Op op); /* to every rank */
/* The lowest rank that says true, or -1. */
int vmb_job_first_rank(const struct vmb_job *job, bool says);
void vmb_job_broadcast(const struct vmb_job *job, void *bytes, size_t count, int root);
/* Every rank's text, on rank 0. */
struct vmb_words vmb_job_gather_text(const struct vmb_job *job, const char *text);

#endif
