#include "run/timing.h"

#include "base/sizes.h"
#include "run/program.h"
#include "run/watchdog.h"

#include <math.h>

#define BATCHES 10          /* few, so that clock reads vanish even beside an 8-byte put */
#define LONGEST_STRETCH 1.0 /* seconds; idle ranks see progress only between stretches */
#define MOST_BATCHES_IN_STRETCH 65536
#define WARMUP_SHARE 0.1 /* of the time limit, as of OMB's default counts */

struct timer {
    const struct vmb_run *run;
    const struct vmb_loop *loop;
    double pace; /* agreed wall seconds for an iteration; 0 until one has run */
    struct vmb_samples stretch;
};

struct phase {
    uint64_t most, fewest;
    double budget; /* wall seconds after which `fewest` will do */
    bool counts, single_calls;
    struct vmb_samples *samples; /* or NULL */
    uint64_t done;
    double seconds, wall;
};

static int timing_ranks(const struct timer *timer)
{
    return timer->loop->timing_ranks ? timer->loop->timing_ranks : timer->run->job.ranks;
}

static uint64_t iterations_within(double seconds, double pace)
{
    return (uint64_t)fmax(0, fmin(seconds / pace, 1e18));
}

static void keep_samples(struct timer *timer, struct vmb_samples *samples)
{
    const struct vmb_job *job = &timer->run->job;
    const struct vmb_samples *own = &timer->stretch;
    const size_t start = samples->count;
    for (size_t i = 0; job->rank == 0 && i < own->count; i++)
        vmb_samples_add(samples, 0);
    PMPI_Reduce(own->value, job->rank == 0 ? samples->value + start : NULL, (int)own->count,
                MPI_DOUBLE, MPI_SUM, 0, job->harness);
}

static void run_stretch(struct timer *timer, struct phase *phase, uint64_t iterations,
                        uint64_t batch)
{
    const struct vmb_loop *loop = timer->loop;
    const struct vmb_job *job = &timer->run->job;
    const double share = job->rank < timing_ranks(timer) ? 1.0 / timing_ranks(timer) : 0;
    timer->stretch.count = 0;
    const double start = MPI_Wtime();
    if (loop->begin)
        loop->begin(loop->context);
    for (uint64_t left = iterations; left > 0;) {
        const uint64_t now = left < 2 * batch ? left : batch;
        const double seconds = loop->run(loop->context, now, phase->counts);
        vmb_samples_add(&timer->stretch, share * seconds / (double)now);
        phase->seconds += seconds;
        left -= now;
        vmb_watchdog_progress();
    }
    if (loop->end)
        loop->end(loop->context);
    const double wall = fmax(vmb_job_reduce(job, MPI_Wtime() - start, MPI_MAX), 1e-9);
    timer->pace = wall / (double)iterations;
    phase->wall += wall;
    phase->done += iterations;
    if (phase->samples)
        keep_samples(timer, phase->samples);
}

static void run_phase(struct timer *timer, struct phase *phase)
{
    const double timeout = timer->run->settings.timeout;
    const double longest = timeout > 0 ? fmin(LONGEST_STRETCH, timeout / 8) : LONGEST_STRETCH;
    if (timer->pace == 0 && phase->most > 0)
        run_stretch(timer, phase, 1, 1);
    while (phase->done < phase->most) {
        const uint64_t affordable = iterations_within(phase->budget - phase->wall, timer->pace);
        const uint64_t total =
            vmb_min(phase->most, vmb_max(phase->fewest, phase->done + affordable));
        if (total <= phase->done)
            return;
        const uint64_t batch = phase->single_calls ? 1 : vmb_max(1, total / BATCHES);
        const uint64_t fitting = vmb_min(vmb_max(1, iterations_within(longest, timer->pace)),
                                         MOST_BATCHES_IN_STRETCH * batch);
        const bool is_last = fitting >= total - phase->done;
        const double wall_before = phase->wall;
        run_stretch(timer, phase, is_last ? total - phase->done : fitting, batch);
        /* Go on only if the pace was misjudged, not to use up a remainder in tiny batches. */
        if (is_last && phase->wall - wall_before > (phase->budget - wall_before) / 2)
            return;
    }
}

static struct phase planned_phase(const struct vmb_run *run, const char *option, uint64_t count,
                                  uint64_t fewest, double share)
{
    const bool exact = vmb_command_has(&run->command, option) || run->settings.time_limit == 0;
    return (struct phase){.most = count,
                          .fewest = exact ? count : vmb_min(count, fewest),
                          .budget = share * run->settings.time_limit};
}

static void summarize(const struct timer *timer, struct vmb_timing *timing)
{
    const struct vmb_job *job = &timer->run->job;
    const bool has_clock = job->rank < timing_ranks(timer);
    const double own = has_clock ? timing->own_seconds : 0;
    timing->seconds = vmb_job_reduce(job, own, MPI_SUM) / timing_ranks(timer);
    timing->slowest_seconds = vmb_job_reduce(job, own, MPI_MAX);
    timing->fastest_seconds = vmb_job_reduce(job, has_clock ? own : HUGE_VAL, MPI_MIN);
    vmb_samples_sort(&timing->batches);
    vmb_samples_sort(&timing->calls);
}

void vmb_time(struct vmb_run *run, uint64_t size, const struct vmb_loop *loop,
              struct vmb_timing *timing)
{
    const struct vmb_settings *settings = &run->settings;
    struct timer timer = {.run = run, .loop = loop};

    /* The first call pays for connections and page faults; the second gives the true pace. */
    struct phase warmup =
        planned_phase(run, "warmup", vmb_count_for_size(&settings->warmup, size), 2, WARMUP_SHARE);
    warmup.single_calls = loop->times_each_call;
    run_phase(&timer, &warmup);

    struct phase timed = planned_phase(
        run, "iterations", vmb_count_for_size(&settings->iterations, size), VMB_FEWEST_SAMPLES, 1);
    timed.counts = true;
    timed.single_calls = loop->times_each_call;
    timed.samples = &timing->batches;
    run_phase(&timer, &timed);

    if (settings->percentiles.count > 0 && !loop->times_each_call) {
        struct phase tail = {.most = timed.done,
                             .fewest = timed.done,
                             .single_calls = true,
                             .samples = &timing->calls};
        run_phase(&timer, &tail);
    }
    timing->warmup = warmup.done;
    timing->iterations = timed.done;
    timing->own_seconds = timed.seconds / (double)timed.done;
    summarize(&timer, timing);
    vmb_samples_free(&timer.stretch);
}

uint64_t vmb_most_iterations(const struct vmb_run *run, uint64_t size)
{
    const uint64_t passes = run->settings.percentiles.count > 0 ? 2 : 1;
    return vmb_count_for_size(&run->settings.warmup, size) +
           passes * vmb_count_for_size(&run->settings.iterations, size);
}

void vmb_timing_free(struct vmb_timing *timing)
{
    vmb_samples_free(&timing->batches);
    vmb_samples_free(&timing->calls);
}
