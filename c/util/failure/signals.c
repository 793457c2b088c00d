/* Crashes, and signals that ask the process to end. Each is then left to whoever had it before. */
#include "base/activity.h"
#include "failure/events.h"
#include "failure/handlers.h"

#include <signal.h>

#define STATUS_OF_SIGNAL(number)                                                                   \
    (vmb_status_of(VMB_CRASH) + (number)) /* as shells and launchers report it */

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

/* A signal handler takes no argument of ours. */
static struct {
    struct sigaction crash[VMB_LENGTH(crash_signals)], ending[VMB_LENGTH(ending_signals)];
    sigset_t mask;
} previous;

static void restore(const int *numbers, const struct sigaction *actions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &actions[i], NULL);
}

void vmb_end_if_excused(const char *what)
{
    const char *excuse = vmb_activity()->excuse;
    if (!excuse || !vmb_arm(vmb_status_of(VMB_GPU_EXCEPTED)))
        return;
    vmb_tell_abort((struct vmb_abort){VMB_GPU_EXCEPTED, what, .detail = excuse});
    vmb_clean_up(true);
    vmb_end_process(VMB_GPU_EXCEPTED);
}

/* The library's own handler comes next, and can wait forever on a damaged heap's lock. */
static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    vmb_end_if_excused("crashed");
    if (!vmb_arm(STATUS_OF_SIGNAL(number)))
        vmb_exit_if_armed(); /* a crash on the way out must not replace the first cause */
    vmb_tell_abort((struct vmb_abort){VMB_CRASH, "crashed", .signal = number});
    vmb_clean_up(true);
    restore(crash_signals, previous.crash, VMB_LENGTH(crash_signals));
    if (info->si_code <= 0) /* sent, not a fault that will come again by itself */
        raise(number);
}

void vmb_catch_crashes(void)
{
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < VMB_LENGTH(crash_signals); i++)
        sigaction(crash_signals[i], &action, &previous.crash[i]);
}

static void on_ending_signal(int number)
{
    vmb_arm(STATUS_OF_SIGNAL(number));
    vmb_clean_up(false);
    restore(ending_signals, previous.ending, VMB_LENGTH(ending_signals));
    raise(number);
}

void vmb_clean_up_at_sudden_end(vmb_clean_up_hook *hook, void *context)
{
    const struct sigaction action = {.sa_handler = on_ending_signal};
    sigset_t from_outside;
    sigemptyset(&from_outside);
    vmb_ending_set_clean_up(hook, context);
    for (size_t i = 0; i < VMB_LENGTH(ending_signals); i++)
        sigaction(ending_signals[i], NULL, &previous.ending[i]);
    for (size_t i = 0; i < VMB_LENGTH(ending_signals); i++) {
        const int number = ending_signals[i];
        /* A library's handler for one of the others may let the process live on. */
        if (previous.ending[i].sa_handler == SIG_DFL ||
            ((number == SIGINT || number == SIGTERM) && previous.ending[i].sa_handler != SIG_IGN))
            sigaction(number, &action, NULL);
        if (number != SIGPIPE) /* that one goes to the thread that wrote */
            sigaddset(&from_outside, number);
    }
    /* A thread inside a long write runs no handler until that returns, and launchers follow SIGTERM
     * with SIGKILL within a second. So this thread leaves the signals to the deadline's. */
    pthread_sigmask(SIG_BLOCK, &from_outside, &previous.mask);
}

void vmb_forget_clean_up(void)
{
    vmb_ending_set_clean_up(NULL, NULL);
    restore(ending_signals, previous.ending, VMB_LENGTH(ending_signals));
    pthread_sigmask(SIG_SETMASK, &previous.mask, NULL);
}
