/* The one loop: prepare, line up, run, verify. Ranks agree on counts outside the timed spans. */
#include "measure/members.h"

#include "base/activity.h"
#include "base/sizes.h"
#include "measure/common_start.h"

#include <math.h>

#define BATCHES 10 /* few, so that clock reads vanish even beside an 8-byte put */
/* Ranks meet, and so idle ones see progress, between stretches of batches. */
#define LONGEST_STRETCH 1.0 /* seconds */
#define MOST_BATCHES_IN_STRETCH 65536
#define MOST_UNDER_HARD_LIMIT 256 /* iterations between looks at the clock: the pace can drop */
#define TIME_FOR_A_LEAK 50        /* hard limits */
#define SHORTEST_BATCH_WITH_LEAD_IN 16
#define WARMUP_SHARE 0.1 /* of the time limit, as of OMB's default counts */

/* The ranks whose times make the figure. */
struct clocks {
    bool includes_this_rank;
    int count;
};

struct loop {
    struct vmb_members *members;
    const struct vmb_comm *comm; /* all groups in a timed pass, and else this rank's own */
    const struct vmb_settings *settings;
    const struct vmb_pass *pass;
    struct clocks clocks;
    uint64_t seed; /* varies with the size, so that data left by the case before is wrong too */
    uint64_t longest_batch;
    enum vmb_flatness flatness;
    uint64_t rounds; /* so far, in all passes */
    double pace;     /* agreed wall seconds for an iteration of this pass; 0 until one has run */
    struct vmb_samples stretch, own_batches;
    struct vmb_common_start *common_start; /* or NULL */
    long long *events;                     /* of this pass */
    struct vmb_heap_watch heap;            /* likewise */
};

/* The warm-up, the iterations that count, or the single calls for -z and -G. */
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
    if (loop->members->moving)
        vmb_members_move(loop->members);
    vmb_members_prepare(loop->members, round);
    if (!loop->pass->runs_back_to_back && !loop->common_start)
        vmb_comm_barrier(loop->comm);
    vmb_activity_progress();
    if (loop->common_start)
        vmb_common_start_wait(loop->common_start, loop->comm);
}

static struct vmb_span time_run(const struct loop *loop, uint64_t iterations, bool counts)
{
    if (loop->members->count > 1 || loop->members->threads) {
        struct vmb_span span = vmb_members_run(loop->members, iterations, loop->comm);
        span.counts = counts;
        return span;
    }
    void (*const run_iterations)(void *, uint64_t) = loop->pass->run;
    void *const self = loop->members->instance->self;
    const double start = MPI_Wtime();
    run_iterations(self, iterations);
    return (struct vmb_span){start, MPI_Wtime(), counts};
}

static struct vmb_span run(const struct loop *loop, uint64_t iterations, bool counts)
{
    struct vmb_counters *counters = counts ? loop->members->counters : NULL;
    if (counters)
        vmb_counters_begin(counters);
    const struct vmb_span span = time_run(loop, iterations, counts);
    if (counters)
        vmb_counters_end(counters, loop->events);
    return span;
}

static bool verifies(const struct loop *loop)
{
    return loop->settings->check.enabled && loop->pass->verify;
}

static bool verifies_batches(const struct loop *loop)
{
    return verifies(loop) && loop->pass->clock == VMB_TIME_BATCHES;
}

/* Then every batch is one iteration, so that moving stays outside the timed spans. */
static bool moves_between_batches(const struct loop *loop)
{
    return loop->members->moving && loop->pass->clock == VMB_TIME_BATCHES;
}

/* The check follows the call at once: a barrier between them would let late data land. */
static struct vmb_span run_round(struct loop *loop, bool counts)
{
    prepare(loop, 1);
    const struct vmb_span span = run(loop, 1, counts);
    if (loop->pass->complete)
        loop->pass->complete(loop->members->instance->self, span);
    if (verifies(loop))
        vmb_members_verify(loop->members);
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

static void watch_heap(struct loop *loop, uint64_t iterations)
{
    if (loop->settings->check.enabled && vmb_heap_watch_advance(&loop->heap, iterations))
        vmb_heap_watch_add(&loop->heap, vmb_heap_in_use());
}

/* A heap that grows earns a series more time, if that can be enough to tell a leak. */
static double hard_limit_now(struct loop *loop, double pace, size_t kept_samples)
{
    const double limit = loop->settings->hard_limit, longer = TIME_FOR_A_LEAK * limit;
    const size_t samples = kept_samples + loop->stretch.capacity + loop->own_batches.capacity;
    const bool may_leak =
        loop->settings->check.enabled && !vmb_heap_watch_can_tell(&loop->heap) &&
        vmb_heap_has_grown(&loop->heap, vmb_heap_in_use() - samples * sizeof(double));
    const bool waits = may_leak && pace * VMB_ITERATIONS_FOR_A_LEAK < longer;
    return vmb_comm_first_rank(loop->comm, waits) >= 0 ? longer : limit;
}

/* On a coarse clock a short span reads 0, which would make its rate infinite. */
static double at_least_a_tick(double seconds)
{
    return seconds == 0 ? MPI_Wtick() : seconds;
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
    const double share = loop->clocks.includes_this_rank ? 1.0 / loop->clocks.count : 0;
    loop->stretch.count = 0;
    const double start = MPI_Wtime();
    /* New data is in other caches than it would be in an unchecked loop. */
    const bool leads_in = verifies_batches(loop) && iterations >= SHORTEST_BATCH_WITH_LEAD_IN;
    if (verifies_batches(loop))
        prepare(loop, iterations + leads_in);
    else if (moves_between_batches(loop))
        vmb_members_move(loop->members);
    vmb_members_begin(loop->members);
    vmb_comm_barrier(loop->comm);
    if (leads_in)
        run(loop, 1, false);
    for (uint64_t left = iterations; left > 0;) {
        const uint64_t now = left < 2 * batch ? left : batch;
        const struct vmb_span span = run_batch(loop, now, phase->counts);
        const double sample = at_least_a_tick(span.end - span.start) / (double)now;
        vmb_samples_add(&loop->stretch, share * sample);
        if (phase->counts && loop->pass->clock == VMB_TIME_BATCHES)
            vmb_samples_add(&loop->own_batches, sample);
        phase->seconds += span.end - span.start;
        left -= now;
        vmb_activity_progress();
        if (loop->pass->clock == VMB_TIME_EACH_CALL)
            watch_heap(loop, now);
    }
    vmb_members_end(loop->members);
    if (verifies_batches(loop))
        vmb_members_verify(loop->members);
    const double wall = fmax(vmb_comm_reduce(loop->comm, MPI_Wtime() - start, MPI_MAX), 1e-9);
    if (loop->pass->clock == VMB_TIME_BATCHES) /* the ranks have met, so no queue is long */
        watch_heap(loop, iterations);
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
    if (moves_between_batches(loop))
        return 1;
    const double timeout = loop->settings->timeout;
    const double seconds = timeout > 0 ? fmin(LONGEST_STRETCH, timeout / 8) : LONGEST_STRETCH;
    uint64_t most = vmb_min(vmb_max(1, iterations_within(seconds, loop->pace)),
                            MOST_BATCHES_IN_STRETCH * batch);
    if (loop->settings->hard_limit > 0)
        most = vmb_min(most, vmb_min(phase->done + 1, MOST_UNDER_HARD_LIMIT));
    if (!verifies_batches(loop))
        return most;
    if (phase->counts && left >= 2 * batch)
        most = vmb_min(most, batch);
    const uint64_t lead_in = loop->longest_batch >= SHORTEST_BATCH_WITH_LEAD_IN;
    return vmb_min(most, loop->longest_batch - lead_in);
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
        if (phase->counts && loop->settings->hard_limit > 0)
            phase->budget = hard_limit_now(loop, loop->pace, phase->samples->capacity);
        /* Go on only if the pace was misjudged, not to use up a remainder in tiny batches. */
        if (is_last && phase->wall - wall_before > (phase->budget - wall_before) / 2)
            return;
    }
}

static struct phase planned_phase(const struct vmb_settings *settings,
                                  const struct vmb_count_by_size *counts, uint64_t size,
                                  uint64_t fewest, double share)
{
    const uint64_t count = vmb_count_for_size(counts, size);
    const bool is_hard = settings->hard_limit > 0;
    return (struct phase){.most = count,
                          .fewest = counts->is_exact && !is_hard ? count : vmb_min(count, fewest),
                          .budget =
                              share * (is_hard ? settings->hard_limit : settings->time_limit)};
}

static void compare_ranks(const struct vmb_comm *comm, struct clocks clocks,
                          struct vmb_timing *timing)
{
    const bool has_clock = clocks.includes_this_rank;
    const double own = has_clock ? timing->own_seconds : 0;
    timing->seconds = vmb_comm_reduce(comm, own, MPI_SUM) / clocks.count;
    timing->slowest_seconds = vmb_comm_reduce(comm, own, MPI_MAX);
    timing->fastest_seconds = vmb_comm_reduce(comm, has_clock ? own : HUGE_VAL, MPI_MIN);
}

static uint64_t most_iterations(const struct vmb_settings *settings, uint64_t size)
{
    const uint64_t passes = vmb_wants_single_calls(settings) ? 2 : 1;
    return vmb_count_for_size(&settings->warmup, size) +
           passes * vmb_count_for_size(&settings->iterations, size);
}

/* Groups of unequal size may differ in what they would do, yet they are timed together. */
static uint64_t in_all_groups(const struct loop *loop, uint64_t own, MPI_Op op)
{
    const struct vmb_groups *groups = loop->members->groups;
    if (groups->sizes.count == 1)
        return own;
    return (uint64_t)vmb_comm_reduce(&groups->everyone, (double)vmb_min(own, INT64_MAX), op);
}

static void time_pass(struct loop *loop, uint64_t size, struct vmb_timing *timing)
{
    const struct vmb_settings *settings = loop->settings;
    const bool in_batches = loop->pass->clock == VMB_TIME_BATCHES;
    const bool has_run = verifies_batches(loop) && in_all_groups(loop, loop->rounds, MPI_MIN) > 0;
    loop->pace = 0;
    loop->events = timing->events;
    if (in_batches && !verifies(loop))
        prepare(loop, most_iterations(settings, size));

    /* The first call pays for connections and page faults, unless a checked round has; the next
     * gives the true pace. */
    const uint64_t first_calls = has_run ? 1 : 2;
    struct phase warmup =
        planned_phase(settings, &settings->warmup, size, first_calls, WARMUP_SHARE);
    run_phase(loop, &warmup);

    struct phase timed =
        planned_phase(settings, &settings->iterations, size, VMB_FEWEST_SAMPLES, 1);
    timed.counts = true;
    timed.samples = &timing->batches;
    run_phase(loop, &timed);

    struct phase tail = {
        .most = timed.done, .fewest = timed.done, .single_calls = true, .samples = &timing->calls};
    if (in_batches && vmb_wants_single_calls(settings))
        run_phase(loop, &tail);

    vmb_samples_sort(&loop->own_batches);
    timing->own_median_seconds = in_batches ? vmb_median_of(&loop->own_batches).value : NAN;
    vmb_samples_free(&loop->own_batches);
    timing->warmup = warmup.done;
    timing->iterations = timed.done;
    timing->own_seconds = at_least_a_tick(timed.seconds) / (double)timed.done;
    compare_ranks(loop->comm, loop->clocks, timing);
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
    compare_ranks(loop->comm, loop->clocks, timing);
    timing->seconds = to_last_finish;
}

static void run_flat_rounds(struct loop *loop)
{
    for (loop->flatness = VMB_ALL_ZEROS; loop->flatness <= VMB_ALL_ONES; loop->flatness++)
        run_round(loop, false);
    loop->flatness = VMB_VARIED;
}

static void run_untimed_rounds(struct loop *loop, uint64_t rounds)
{
    const bool may_be_cut = loop->pass->may_be_cut && loop->settings->hard_limit > 0;
    const double start = MPI_Wtime();
    for (uint64_t done = 1; done <= rounds; done++) {
        run_round(loop, false);
        watch_heap(loop, 1);
        const bool looks = (done & (done - 1)) == 0 || done % MOST_UNDER_HARD_LIMIT == 0;
        if (may_be_cut && looks) {
            const double seconds = vmb_comm_reduce(loop->comm, MPI_Wtime() - start, MPI_MAX);
            if (seconds > hard_limit_now(loop, seconds / (double)done, 0))
                return;
        }
    }
}

static struct clocks clocks_of(const struct loop *loop)
{
    const struct vmb_groups *groups = loop->members->groups;
    const struct vmb_instance *instance = loop->members->instance;
    const bool has_clock = !instance->has_no_clock &&
                           (!instance->timing_ranks || groups->own.rank < instance->timing_ranks);
    return (struct clocks){has_clock, (int)vmb_comm_sum(&groups->everyone, has_clock)};
}

static void run_pass(struct loop *loop, size_t index, uint64_t size,
                     const struct vmb_passes *passes)
{
    const struct vmb_groups *groups = loop->members->groups;
    const struct vmb_pass *pass = loop->pass;
    const uint64_t rounds = vmb_members_enter(loop->members, index, passes);
    loop->heap = (struct vmb_heap_watch){0};
    loop->comm = pass->clock == VMB_UNTIMED ? &groups->own : &groups->everyone;
    if (pass->is_flat) {
        run_flat_rounds(loop);
    } else if (pass->clock == VMB_UNTIMED) {
        run_untimed_rounds(loop, rounds);
    } else if (in_all_groups(loop, rounds, MPI_MIN) > 0) {
        const bool starts_together =
            loop->members->instance->starts_together && pass->clock == VMB_TIME_EACH_CALL;
        (starts_together ? time_from_common_starts : time_pass)(loop, size, &passes->timing[index]);
    }
    if (loop->members->leak.iterations == 0)
        loop->members->leak = vmb_leak_in(&loop->heap);
}

void vmb_run_passes(struct vmb_members *members, const struct vmb_settings *settings, uint64_t size)
{
    struct vmb_instance *instance = members->instance;
    const uint64_t group = (uint64_t)members->groups->number;
    struct loop loop = {.members = members,
                        .settings = settings,
                        .seed = settings->seed ^ vmb_mix(size) ^ vmb_mix(vmb_mix(group))};
    loop.clocks = clocks_of(&loop);
    loop.longest_batch = in_all_groups(
        &loop, instance->longest_batch ? instance->longest_batch : UINT64_MAX, MPI_MIN);
    vmb_reset_timings(&instance->passes);
    for (size_t i = 0; i < instance->passes.count; i++) {
        loop.pass = instance->passes.pass[i];
        if (loop.pass->clock != VMB_UNTIMED || settings->check.enabled)
            run_pass(&loop, i, size, &instance->passes);
    }
    vmb_samples_free(&loop.stretch);
}

struct vmb_timing vmb_timing_of_one(const struct vmb_comm *comm, double seconds)
{
    struct vmb_timing timing = {.iterations = 1, .own_seconds = at_least_a_tick(seconds)};
    compare_ranks(comm, (struct clocks){true, comm->ranks}, &timing);
    return timing;
}
