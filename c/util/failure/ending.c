#include "failure/ending.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MILLISECONDS_TO_END 3000

/* Signal and exit handlers take no argument of ours. */
static struct {
    atomic_int status; /* 0 until armed */
    sem_t armed;
    _Atomic(vmb_clean_up_hook *) hook;
    void *context;
    int launcher; /* a socket to tell the status on, or 0 */
} ending;

/* A thread and not an alarm: the kernel may give a signal to the very thread that is stuck in the
 * file system, where no handler runs. */
static void *end_when_armed(void *unused)
{
    while (sem_wait(&ending.armed) != 0) {
    }
    vmb_linger(MILLISECONDS_TO_END);
    vmb_exit_if_armed();
    return unused;
}

/* ROMIO exits on some errors, and MPI_Abort may exit with a status of its own. */
static void at_exit(void)
{
    vmb_exit_if_armed();
    if (ending.hook && vmb_arm(vmb_status_of(VMB_RUNTIME)))
        vmb_clean_up(true);
}

void vmb_ending_start(struct vmb_error *error)
{
    sigset_t all, previous;
    pthread_t thread;
    const char *launcher = getenv("PMI_FD");
    const bool is_hydra = getenv("HYDI_CONTROL_FD") || getenv("I_MPI_HYDRA_UUID");
    if (launcher && is_hydra)
        ending.launcher = (int)strtol(launcher, NULL, 10);
    sem_init(&ending.armed, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const int failure = pthread_create(&thread, NULL, end_when_armed, NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (failure != 0)
        vmb_fail(error, VMB_RUNTIME, "cannot start a thread: %s", strerror(failure));
    atexit(at_exit);
}

void vmb_ending_set_clean_up(vmb_clean_up_hook *hook, void *context)
{
    ending.hook = NULL;
    ending.context = context;
    ending.hook = hook;
}

bool vmb_arm(int status)
{
    int unarmed = 0;
    return atomic_compare_exchange_strong(&ending.status, &unarmed, status) &&
           sem_post(&ending.armed) == 0;
}

void vmb_exit_if_armed(void)
{
    if (ending.status != 0)
        _exit(ending.status);
}

void vmb_clean_up(bool has_failed)
{
    vmb_clean_up_hook *hook = atomic_exchange(&ending.hook, NULL);
    if (hook)
        hook(ending.context, has_failed);
}

void vmb_linger(int milliseconds)
{
    poll(NULL, 0, milliseconds);
}

/* Hydra kills the other ranks when one exits. Unless it was asked to, it reports that as the job's
 * status: Intel's always, and MPICH's at times. This is the request of the PMI-1 wire protocol. */
static void ask_launcher_to_end(int status)
{
    char request[] = "cmd=abort exitcode=00\n";
    char *digits = strchr(request, '0');
    digits[0] = (char)('0' + status / 10);
    digits[1] = (char)('0' + status % 10);
    if (ending.launcher > 0 && write(ending.launcher, request, strlen(request)) > 0)
        vmb_linger(MILLISECONDS_TO_END);
}

void vmb_end_process(enum vmb_code code)
{
    const int status = vmb_status_of(code);
    vmb_linger(300);
    ask_launcher_to_end(status);
    _exit(status);
}
