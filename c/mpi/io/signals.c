#include "signals.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

/* A signal handler takes no argument of ours. */
static struct {
    const struct io_scratch *scratch;
    struct sigaction previous[VMB_LENGTH(ending_signals)];
    sigset_t previous_mask;
    pthread_t listener;
    sem_t done;
    bool has_listener;
} at_signal;

static void restore_handlers(void)
{
    for (size_t i = 0; at_signal.scratch && i < VMB_LENGTH(ending_signals); i++)
        sigaction(ending_signals[i], &at_signal.previous[i], NULL);
}

static void on_ending_signal(int number)
{
    io_scratch_remove(at_signal.scratch);
    restore_handlers();
    raise(number);
}

static void *listen_for_signals(void *unused)
{
    while (sem_wait(&at_signal.done) != 0) {
    }
    return unused;
}

/* A thread inside a long write or sync runs no handler until that returns, and launchers follow
 * SIGTERM with SIGKILL within a second. So the main thread leaves the signals to an idle one. */
static void start_listener(void)
{
    sigset_t from_outside;
    sigemptyset(&from_outside);
    for (size_t i = 0; i < VMB_LENGTH(ending_signals); i++) {
        if (ending_signals[i] != SIGPIPE) /* that one goes to the thread that wrote */
            sigaddset(&from_outside, ending_signals[i]);
    }
    sem_init(&at_signal.done, 0, 0);
    at_signal.has_listener =
        pthread_create(&at_signal.listener, NULL, listen_for_signals, NULL) == 0;
    if (at_signal.has_listener)
        pthread_sigmask(SIG_BLOCK, &from_outside, &at_signal.previous_mask);
}

void io_remove_on_signals(const struct io_scratch *scratch)
{
    const struct sigaction action = {.sa_handler = on_ending_signal};
    for (size_t i = 0; i < VMB_LENGTH(ending_signals); i++)
        sigaction(ending_signals[i], NULL, &at_signal.previous[i]);
    at_signal.scratch = scratch;
    for (size_t i = 0; i < VMB_LENGTH(ending_signals); i++) {
        const bool ends = ending_signals[i] == SIGINT || ending_signals[i] == SIGTERM;
        /* A library's handler for one of the others may let the process live on. */
        if (at_signal.previous[i].sa_handler == SIG_DFL ||
            (ends && at_signal.previous[i].sa_handler != SIG_IGN))
            sigaction(ending_signals[i], &action, NULL);
    }
    start_listener();
}

void io_restore_signals(void)
{
    restore_handlers();
    if (!at_signal.has_listener)
        return;
    pthread_sigmask(SIG_SETMASK, &at_signal.previous_mask, NULL);
    sem_post(&at_signal.done);
    pthread_join(at_signal.listener, NULL);
}
