#include "run/watchdog.h"

#include "memory/available.h"
#include "run/abort.h"
#include "run/program.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static struct {
    struct vmb_run *run;
    atomic_int rank;
    atomic_ulong progress;
    _Atomic(const char *) call;
    pthread_mutex_t lock; /* for `case_text` and `stopping` */
    pthread_cond_t stop;
    char case_text[256];
    uint64_t case_size;
    bool stopping, has_thread, covers_job;
    pthread_t thread;
    struct sigaction previous[VMB_LENGTH(fatal_signals)];
    char crash_prefix[160];
    void (*cleanup)(void *context);
    void *cleanup_context;
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void clean_up(void)
{
    if (watchdog.cleanup)
        watchdog.cleanup(watchdog.cleanup_context);
}

/* Hydra drops output that it has not forwarded when an abort arrives. The first abort gives the job
 * its status, so a rank that is out of memory goes ahead of those that only met the consequences.
 */
static _Noreturn void give_up(enum vmb_status status)
{
    clean_up();
    vmb_abort_job(&watchdog.run->job, status, status == VMB_RUNTIME ? 0.1 : 0.3);
}

static void wait_for(double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(&watchdog.stop, &watchdog.lock, &until);
}

/* Counts its own naps, not the clock, so that a job that was suspended as a whole lives on. */
static void *watch(void *unused)
{
    const double timeout = watchdog.run->settings.timeout, nap = timeout < 10 ? timeout / 10 : 1;
    unsigned long seen = 0, idle_naps = 0;
    pthread_mutex_lock(&watchdog.lock);
    while (!watchdog.stopping) {
        if ((double)idle_naps * nap >= timeout) {
            vmb_diagnose(watchdog.run->program->name, "rank %d: no progress for %g s in %s%s",
                         watchdog.rank, timeout, watchdog.call, watchdog.case_text);
            give_up(VMB_TIMEOUT);
        }
        wait_for(nap);
        const unsigned long now = watchdog.progress;
        idle_naps = now == seen ? idle_naps + 1 : 0;
        seen = now;
    }
    pthread_mutex_unlock(&watchdog.lock);
    return unused;
}

static void on_full_heap(void)
{
    vmb_diagnose(watchdog.run->program->name, "rank %d: out of memory in %s%s", watchdog.rank,
                 watchdog.call, watchdog.case_text);
    give_up(VMB_RUNTIME);
}

void vmb_watchdog_start(struct vmb_run *run)
{
    watchdog.run = run;
    watchdog.rank = vmb_launcher_rank();
    watchdog.call = "MPI_Init";
    at_quick_exit(on_full_heap);
    atexit(clean_up); /* ROMIO exits on some errors */
    if (run->settings.timeout == 0)
        return;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog.stop, &monotonic);
    pthread_condattr_destroy(&monotonic);
    const int failure = pthread_create(&watchdog.thread, NULL, watch, NULL);
    watchdog.has_thread = failure == 0;
    if (failure != 0)
        vmb_fail(&run->error, VMB_RUNTIME, "cannot start the thread for --timeout: %s",
                 strerror(failure));
}

static void restore_signals(void)
{
    for (size_t i = 0; i < VMB_LENGTH(fatal_signals); i++)
        sigaction(fatal_signals[i], &watchdog.previous[i], NULL);
}

/* Adds one line, then leaves the signal to the library's own handler or the default. */
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    char line[sizeof watchdog.crash_prefix + 128 + sizeof watchdog.case_text];
    char *end = stpcpy(line, watchdog.crash_prefix);
    end = stpncpy(end, watchdog.call, 100);
    end = stpcpy(stpcpy(end, watchdog.case_text), "\n");
    ssize_t written = write(STDERR_FILENO, line, (size_t)(end - line));
    (void)written;
    clean_up();
    restore_signals();
    /* The library's own handler comes next, and can wait forever on a damaged heap's lock. */
    signal(SIGALRM, SIG_DFL);
    alarm(5);
    if (info->si_code <= 0) /* sent, not a fault that will come again by itself */
        raise(number);
}

void vmb_abort_on_mpi_error(int code)
{
    struct vmb_run *run = watchdog.run;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0, error_class = MPI_ERR_UNKNOWN;
    MPI_Error_string(code, text, &length);
    MPI_Error_class(code, &error_class);
    /* Few libraries answer MPI_ERR_NO_MEM, and a full node is not the library's fault. */
    const char *shortage =
        vmb_memory_short_of(watchdog.case_size, strcmp(watchdog.call, "MPI_Win_allocate") == 0);
    if (!shortage && error_class == MPI_ERR_NO_MEM)
        shortage = "in the library";
    enum vmb_status status = run->settings.check.enabled && !shortage ? VMB_INVALID : VMB_RUNTIME;
    if (error_class == MPI_ERR_UNSUPPORTED_OPERATION)
        status = VMB_UNSUPPORTED;

    char cause[64] = "";
    if (shortage)
        snprintf(cause, sizeof cause, "out of memory %s: ", shortage);
    struct vmb_error error = {0};
    vmb_fail(&error, status, "rank %d: %sMPI error in %s%s: %s", run->job.rank, cause,
             watchdog.call, watchdog.case_text, text);
    vmb_diagnose(run->program->name, "%s", error.message);
    vmb_output_end(&run->output, status, error.message, &run->error);
    give_up(status);
}

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    vmb_abort_on_mpi_error(*code);
}

static void on_window_error(MPI_Win *window, int *code, ...)
{
    (void)window;
    vmb_abort_on_mpi_error(*code);
}

void vmb_watchdog_cover_job(void)
{
    const struct vmb_job *job = &watchdog.run->job;
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_comm_error, &handler);
    MPI_Comm_set_errhandler(job->comm, handler);
    MPI_Comm_set_errhandler(job->harness, handler);
    if (job->comm == MPI_COMM_WORLD) /* where MPI 4 raises the errors of datatype calls */
        MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);

    watchdog.rank = job->rank;
    snprintf(watchdog.crash_prefix, sizeof watchdog.crash_prefix, "%s: rank %d: crashed in ",
             watchdog.run->program->name, job->rank);
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < VMB_LENGTH(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &watchdog.previous[i]);
    watchdog.covers_job = true;
    vmb_watchdog_call("set-up");
}

void vmb_watchdog_cover_window(MPI_Win window)
{
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(on_window_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
}

void vmb_watchdog_stop(void)
{
    if (watchdog.covers_job)
        restore_signals();
    if (!watchdog.has_thread)
        return;
    pthread_mutex_lock(&watchdog.lock);
    watchdog.stopping = true;
    pthread_cond_signal(&watchdog.stop);
    pthread_mutex_unlock(&watchdog.lock);
    pthread_join(watchdog.thread, NULL);
}

void vmb_watchdog_case(const char *description, uint64_t size)
{
    watchdog.case_size = size;
    pthread_mutex_lock(&watchdog.lock);
    snprintf(watchdog.case_text, sizeof watchdog.case_text, "%s%s", *description ? ", " : "",
             description);
    pthread_mutex_unlock(&watchdog.lock);
    vmb_watchdog_progress();
}

void vmb_watchdog_call(const char *call)
{
    watchdog.call = call;
    vmb_watchdog_progress();
}

void vmb_watchdog_progress(void)
{
    watchdog.progress++;
}

void vmb_watchdog_on_exit(void (*cleanup)(void *context), void *context)
{
    watchdog.cleanup_context = context;
    watchdog.cleanup = cleanup;
}
