#include "engine/trial.h"

#include "base/sizes.h"
#include "engine/arguments.h"
#include "engine/contents.h"
#include "run/watchdog.h"

void vmb_trial_aim(struct vmb_trial *trial, int root)
{
    struct vmb_collective_state *state = trial->state;
    trial->place = vmb_place_in(trial->run, root, trial->message.count);
    vmb_arrangement_build(&trial->arrangement, trial->collective, &trial->place,
                          &state->topology.neighbors);
    vmb_buffer_use(&state->send, trial->arrangement.send.extent * trial->extent);
    vmb_buffer_use(&state->receive, trial->arrangement.receive.extent * trial->extent);
    vmb_arguments_build(trial);
}

void vmb_trial_begin(struct vmb_trial *trial)
{
    if (!trial->run->settings.check.enabled)
        vmb_contents_fill_once(trial);
    if (trial->arguments.form == VMB_PERSISTENT)
        trial->collective->call(&trial->arguments);
}

void vmb_trial_end(struct vmb_trial *trial)
{
    if (trial->arguments.form == VMB_PERSISTENT)
        MPI_Request_free(&trial->request);
}

static double bare_call(struct vmb_trial *trial, void *context, bool counts)
{
    (void)context;
    (void)counts;
    const double start = MPI_Wtime();
    vmb_trial_start(trial);
    vmb_trial_complete(trial);
    return MPI_Wtime() - start;
}

struct pass {
    struct vmb_trial *trial;
    vmb_timed_call *call;
    void *context;
};

static bool checks_data(const struct vmb_trial *trial)
{
    return trial->run->settings.check.enabled && !(trial->traits & VMB_NO_DATA);
}

/* The check follows the call at once: a barrier between them would let late data land. */
static double one_call(const struct pass *pass, bool counts)
{
    struct vmb_trial *trial = pass->trial;
    const struct vmb_job *job = &trial->run->job;
    if (trial->state->options.root.rotates)
        vmb_trial_aim(trial, (int)(trial->calls % (uint64_t)job->ranks));
    if (checks_data(trial))
        vmb_contents_prepare(trial);
    /* Barriers are timed back to back, unless there is work between them. */
    if (!(trial->traits & VMB_NO_DATA) || pass->call != bare_call)
        vmb_job_barrier(job);
    const double seconds = pass->call(trial, pass->context, counts);
    if (checks_data(trial))
        vmb_contents_check(trial);
    trial->calls++;
    return seconds;
}

static void line_up(void *context)
{
    const struct pass *pass = context;
    vmb_job_barrier(&pass->trial->run->job);
}

static double iterate(void *context, uint64_t iterations, bool counts)
{
    const struct pass *pass = context;
    const uint64_t extra =
        checks_data(pass->trial) ? pass->trial->run->settings.validation_warmup : 0;
    double seconds = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        for (uint64_t j = 0; j < extra; j++)
            one_call(pass, false);
        seconds += one_call(pass, counts);
    }
    return seconds;
}

void vmb_trial_time(struct vmb_trial *trial, vmb_timed_call *call, void *context,
                    struct vmb_timing *timing)
{
    struct pass pass = {trial, call ? call : bare_call, context};
    const struct vmb_loop loop = {
        .context = &pass, .begin = line_up, .run = iterate, .times_each_call = true};
    vmb_time(trial->run, trial->item->size, &loop, timing);
}

void vmb_trial_untimed_call(struct vmb_trial *trial)
{
    one_call(&(struct pass){trial, bare_call, NULL}, false);
    vmb_watchdog_progress();
}
