/* The one loop: prepare, line up, run, verify. Ranks agree on counts outside the timed spans. */
#include "measure/instance.h"

#include "base/sizes.h"
#include "failure/activity.h"
#include "measure/common_start.h"

#include <math.h>

#define BATCHES 10 /* few, so that clock reads vanish even beside an 8-byte put */
/* Ranks meet, and so idle ones see progress, between stretches of batches. */
#define LONGEST_STRETCH 1.0 /* seconds */
#define MOST_BATCHES_IN_STRETCH 65536
#define SHORTEST_BATCH_WITH_LEAD_IN 16
#define WARMUP_SHARE 0.1 /* of the time limit, as of OMB's default counts */

struct loop {
    const struct vmb_comm *comm;
    const struct vmb_settings *settings;
    const struct vmb_pass *pass;
    void *self;
    int timing_ranks;
    uint64_t seed; /* varies with the size, so that data left by the case before is wrong too */
    uint64_t longest_batch;
    enum vmb_flatness flatness;
    uint64_t rounds; /* so far, in all passes */
    double pace;     /* agreed wall seconds for an iteration of this pass; 0 until one has run */
    struct vmb_samples stretch;
    struct vmb_common_start *common_start; /* or NULL */
};

/* The warm-up, the iterations that count, or the single calls for -z. */
struct phase {
    uint64_t most, fewest;
    double budget; /* wall seconds after which `fewest` will do */
    bool counts, single_calls;
    struct vmb_samples *samples; /* or NULL */
    uint64_t done;
    double seconds, wall;
};

static void prepare(struct loop *loop, uint64_t iterations)
{
    const struct vmb_round round = {loop->seed, loop->rounds++, loop->settings->wrap,
                                    loop->flatness, iterations};
    if (loop->pass->prepare)
        loop->pass->prepare(loop->self, round);
    if (!loop->pass->runs_back_to_back && !loop->common_start)
        vmb_comm_barrier(loop->comm);
    vmb_activity_progress();
    if (loop->common_start)
        vmb_common_start_wait(loop->common_start, loop->comm);
}

static struct vmb_span run(const struct loop *loop, uint64_t iterations, bool counts)
{
    void (*const run_iterations)(void *, uint64_t) = loop->pass->run;
    void *const self = loop->self;
    const double start = MPI_Wtime();
    run_iterations(self, iterations);
    return (struct vmb_span){start, MPI_Wtime(), counts};
}

static bool verifies(const struct loop *loop)
{
    return loop->settings->check.enabled && loop->pass->verify;
}

static bool verifies_batches(const struct loop *loop)
{
    return verifies(loop) && loop->pass->clock == VMB_TIME_BATCHES;
}

/* The check follows the call at once: a barrier between them would let late data land. */
static struct vmb_span run_round(struct loop *loop, bool counts)
{
    prepare(loop, 1);
    const struct vmb_span span = run(loop, 1, counts);
    if (loop->pass->complete)
        loop->pass->complete(loop->self, span);
    if (verifies(loop))
        loop->pass->verify(loop->self);
    return span;
}

static struct vmb_span run_batch(struct loop *loop, uint64_t iterations, bool counts)
{
    if (loop->pass->clock == VMB_TIME_BATCHES)
        return run(loop, iterations, counts);
    for (uint64_t i = 0; verifies(loop) && i < loop->settings->validation_warmup; i++)
        run_round(loop, false);
    struct vmb_span span = run_round(loop, counts);
    while (loop->common_start && !vmb_common_start_accept(loop->common_start, loop->comm, &span))
        span = run_round(loop, counts);
    return span;
}

static void keep_samples(struct loop *loop, struct vmb_samples *samples)
{
    const struct vmb_comm *comm = loop->comm;
    const struct vmb_samples *own = &loop->stretch;
    const size_t start = samples->count;
    for (size_t i = 0; comm->rank == 0 && i < own->count; i++)
        vmb_samples_add(samples, 0);
    PMPI_Reduce(own->value, comm->rank == 0 ? samples->value + start : NULL, (int)own->count,
                MPI_DOUBLE, MPI_SUM, 0, comm->harness);
}

static void run_stretch(struct loop *loop, struct phase *phase, uint64_t iterations, uint64_t batch)
{
    const double share = loop->comm->rank < loop->timing_ranks ? 1.0 / loop->timing_ranks : 0;
    loop->stretch.count = 0;
    const double start = MPI_Wtime();
    /* New data is in other caches than it would be in an unchecked loop. */
    const bool leads_in = verifies_batches(loop) && iterations >= SHORTEST_BATCH_WITH_LEAD_IN;
    if (verifies_batches(loop))
        prepare(loop, iterations + leads_in);
    if (loop->pass->begin)
        loop->pass->begin(loop->self);
    vmb_comm_barrier(loop->comm);
    if (leads_in)
        run(loop, 1, false);
    for (uint64_t left = iterations; left > 0;) {
        const uint64_t now = left < 2 * batch ? left : batch;
        const struct vmb_span span = run_batch(loop, now, phase->counts);
        vmb_samples_add(&loop->stretch, share * (span.end - span.start) / (double)now);
        phase->seconds += span.end - span.start;
        left -= now;
        vmb_activity_progress();
    }
    if (loop->pass->end)
        loop->pass->end(loop->self);
    if (verifies_batches(loop))
        loop->pass->verify(loop->self);
    const double wall = fmax(vmb_comm_reduce(loop->comm, MPI_Wtime() - start, MPI_MAX), 1e-9);
    loop->pace = wall / (double)iterations;
    phase->wall += wall;
    phase->done += iterations;
    if (phase->samples)
        keep_samples(loop, phase->samples);
}

static uint64_t iterations_within(double seconds, double pace)
{
    return (uint64_t)fmax(0, fmin(seconds / pace, 1e18));
}

/* The most iterations in the next stretch. Under -c the ranks meet after every batch that counts.
 */
static uint64_t longest_stretch(const struct loop *loop, const struct phase *phase, uint64_t batch,
                                uint64_t left)
{
    const double timeout = loop->settings->timeout;
    const double seconds = timeout > 0 ? fmin(LONGEST_STRETCH, timeout / 8) : LONGEST_STRETCH;
    uint64_t most = vmb_min(vmb_max(1, iterations_within(seconds, loop->pace)),
                            MOST_BATCHES_IN_STRETCH * batch);
    if (!verifies_batches(loop))
        return most;
    if (phase->counts && left >= 2 * batch)
        most = vmb_min(most, batch);
    const uint64_t lead_in = loop->longest_batch >= SHORTEST_BATCH_WITH_LEAD_IN;
    return loop->longest_batch ? vmb_min(most, loop->longest_batch - lead_in) : most;
}

static void run_phase(struct loop *loop, struct phase *phase)
{
    const bool single_calls = phase->single_calls || loop->pass->clock == VMB_TIME_EACH_CALL;
    if (loop->pace == 0 && phase->most > 0)
        run_stretch(loop, phase, 1, 1);
    while (phase->done < phase->most) {
        const uint64_t affordable = iterations_within(phase->budget - phase->wall, loop->pace);
        const uint64_t total =
            vmb_min(phase->most, vmb_max(phase->fewest, phase->done + affordable));
        if (total <= phase->done)
            return;
        const uint64_t batch = single_calls ? 1 : vmb_max(1, total / BATCHES);
        const uint64_t fitting = longest_stretch(loop, phase, batch, total - phase->done);
        const bool is_last = fitting >= total - phase->done;
        const double wall_before = phase->wall;
        run_stretch(loop, phase, is_last ? total - phase->done : fitting, batch);
        /* Go on only if the pace was misjudged, not to use up a remainder in tiny batches. */
        if (is_last && phase->wall - wall_before > (phase->budget - wall_before) / 2)
            return;
    }
}

static struct phase planned_phase(const struct vmb_count_by_size *counts, uint64_t size,
                                  uint64_t fewest, double budget)
{
    const uint64_t count = vmb_count_for_size(counts, size);
    return (struct phase){.most = count,
                          .fewest = counts->is_exact ? count : vmb_min(count, fewest),
                          .budget = budget};
}

static void compare_ranks(const struct vmb_comm *comm, int timing_ranks, struct vmb_timing *timing)
{
    const bool has_clock = comm->rank < timing_ranks;
    const double own = has_clock ? timing->own_seconds : 0;
    timing->seconds = vmb_comm_reduce(comm, own, MPI_SUM) / timing_ranks;
    timing->slowest_seconds = vmb_comm_reduce(comm, own, MPI_MAX);
    timing->fastest_seconds = vmb_comm_reduce(comm, has_clock ? own : HUGE_VAL, MPI_MIN);
}

static uint64_t most_iterations(const struct vmb_settings *settings, uint64_t size)
{
    const uint64_t passes = settings->percentiles.count > 0 ? 2 : 1;
    return vmb_count_for_size(&settings->warmup, size) +
           passes * vmb_count_for_size(&settings->iterations, size);
}

static void time_pass(struct loop *loop, uint64_t size, struct vmb_timing *timing)
{
    const struct vmb_settings *settings = loop->settings;
    const bool in_batches = loop->pass->clock == VMB_TIME_BATCHES;
    const bool has_run = verifies_batches(loop) && loop->rounds > 0;
    loop->pace = 0;
    if (in_batches && !verifies(loop))
        prepare(loop, most_iterations(settings, size));

    /* The first call pays for connections and page faults, unless a checked round has; the next
     * gives the true pace. */
    const uint64_t first_calls = has_run ? 1 : 2;
    struct phase warmup =
        planned_phase(&settings->warmup, size, first_calls, WARMUP_SHARE * settings->time_limit);
    run_phase(loop, &warmup);

    struct phase timed =
        planned_phase(&settings->iterations, size, VMB_FEWEST_SAMPLES, settings->time_limit);
    timed.counts = true;
    timed.samples = &timing->batches;
    run_phase(loop, &timed);

    struct phase tail = {
        .most = timed.done, .fewest = timed.done, .single_calls = true, .samples = &timing->calls};
    if (in_batches && settings->percentiles.count > 0)
        run_phase(loop, &tail);

    timing->warmup = warmup.done;
    timing->iterations = timed.done;
    timing->own_seconds = timed.seconds / (double)timed.done;
    compare_ranks(loop->comm, loop->timing_ranks, timing);
}

/* The figure runs to the last rank's finish. A rank's own time runs to its own. */
static void time_from_common_starts(struct loop *loop, uint64_t size, struct vmb_timing *timing)
{
    struct vmb_common_start start = vmb_common_start_open(loop->comm);
    loop->common_start = &start;
    time_pass(loop, size, timing);
    loop->common_start = NULL;
    const double to_last_finish = timing->seconds;
    timing->starts = start.tally;
    timing->own_seconds = start.tally.own_seconds / (double)timing->iterations;
    compare_ranks(loop->comm, loop->timing_ranks, timing);
    timing->seconds = to_last_finish;
}

static void run_flat_rounds(struct loop *loop)
{
    for (loop->flatness = VMB_ALL_ZEROS; loop->flatness <= VMB_ALL_ONES; loop->flatness++)
        run_round(loop, false);
    loop->flatness = VMB_VARIED;
}

void vmb_run_passes(const struct vmb_instance *instance, const struct vmb_comm *comm,
                    const struct vmb_settings *settings, uint64_t size, struct vmb_timing *timings)
{
    struct loop loop = {.comm = comm,
                        .settings = settings,
                        .self = instance->self,
                        .seed = settings->seed ^ vmb_mix(size),
                        .longest_batch = instance->longest_batch,
                        .timing_ranks =
                            instance->timing_ranks ? instance->timing_ranks : comm->ranks};
    for (size_t i = 0; i < VMB_MOST_PASSES; i++) {
        const struct vmb_pass *pass = loop.pass = instance->pass[i];
        if (!pass || (pass->clock == VMB_UNTIMED && !settings->check.enabled))
            continue;
        if (pass->is_flat) {
            run_flat_rounds(&loop);
            continue;
        }
        uint64_t rounds = pass->enter ? pass->enter(loop.self, timings) : 1;
        const bool starts_together = instance->starts_together && pass->clock == VMB_TIME_EACH_CALL;
        if (pass->clock != VMB_UNTIMED && rounds > 0)
            (starts_together ? time_from_common_starts : time_pass)(&loop, size, &timings[i]);
        for (; pass->clock == VMB_UNTIMED && rounds > 0; rounds--)
            run_round(&loop, false);
    }
    vmb_samples_free(&loop.stretch);
}

struct vmb_timing vmb_timing_of_one(const struct vmb_comm *comm, double seconds)
{
    struct vmb_timing timing = {.iterations = 1, .own_seconds = seconds};
    compare_ranks(comm, comm->ranks, &timing);
    return timing;
}
