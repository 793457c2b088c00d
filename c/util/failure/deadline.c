/* The thread behind --timeout, which also reports progress. It never calls MPI. */
#include "base/activity.h"
#include "base/sizes.h"
#include "failure/events.h"
#include "failure/handlers.h"

#include <pthread.h>
#include <string.h>

#define LONGEST_NAP 1000 /* milliseconds */

/* In milliseconds. Short enough that the next command's shorter timeout takes effect soon. */
static uint64_t nap_for(uint64_t timeout_microseconds)
{
    const uint64_t tenth = timeout_microseconds / 10000;
    if (timeout_microseconds == 0)
        return LONGEST_NAP;
    return vmb_min(vmb_max(vmb_min(vmb_max(tenth, 1), 100), tenth / 10), LONGEST_NAP);
}

/* Counts its own naps, not the clock, so that a job that was suspended as a whole lives on. */
static void *watch(void *unused)
{
    const struct vmb_activity *activity = vmb_activity();
    uint64_t seen = 0, idle_microseconds = 0;
    for (uint64_t timeout = 0; timeout == 0 || idle_microseconds < timeout;) {
        const uint64_t nap = nap_for(activity->timeout_microseconds);
        vmb_linger((int)nap);
        timeout = activity->timeout_microseconds;
        const uint64_t now = activity->progress;
        idle_microseconds = now == seen ? idle_microseconds + 1000 * nap : 0;
        if (now != seen)
            vmb_tell("progress");
        seen = now;
    }
    vmb_end_if_excused(activity->timeout_text);
    if (!vmb_arm(vmb_status_of(VMB_TIMEOUT)))
        return unused;
    vmb_tell_abort((struct vmb_abort){VMB_TIMEOUT, .what = activity->timeout_text});
    vmb_clean_up(true);
    vmb_end_process(VMB_TIMEOUT);
}

void vmb_watch_deadline(struct vmb_error *error)
{
    pthread_t thread;
    const int failure = pthread_create(&thread, NULL, watch, NULL);
    if (failure == 0)
        pthread_detach(thread);
    else
        vmb_fail(error, VMB_RUNTIME, "cannot start the thread for --timeout: %s",
                 strerror(failure));
}
