#include "run/abort.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_TO_ABORT 3

static volatile sig_atomic_t final_status; /* exit and signal handlers take no argument of ours */

static void exit_with_final_status(void)
{
    _exit(final_status);
}

static void on_signal(int number)
{
    (void)number;
    exit_with_final_status();
}

/* A plain exit would not do: srun lets the other ranks run on, and Intel's launcher reports 255. */
void vmb_abort_job(const struct vmb_job *job, enum vmb_status status, double delay)
{
    const int signals[] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT};
    final_status = (sig_atomic_t)status;
    for (size_t i = 0; i < VMB_LENGTH(signals); i++)
        signal(signals[i], on_signal);
    atexit(exit_with_final_status);
    alarm(SECONDS_TO_ABORT);
    if (job->started) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(delay * 1e9)}, NULL);
        MPI_Abort(job->comm, (int)status);
    }
    _exit((int)status);
}
