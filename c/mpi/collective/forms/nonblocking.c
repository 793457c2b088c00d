/* Times the bare call, and then the call around dummy work that lasts as long. */
#include "forms/form.h"

#include "base/sizes.h"
#include "engine/compute.h"

#include <math.h>

struct parts {
    double start, compute, test, wait;
};

struct overlap {
    double target; /* this rank's seconds for the bare call */
    struct parts sum;
};

static double overlapped_call(struct vmb_trial *trial, void *context, bool counts)
{
    struct overlap *overlap = context;
    struct vmb_collective_state *state = trial->state;
    const uint64_t tests = state->options.test_calls, slices = vmb_max(tests, 1);
    const double slice = overlap->target / (double)slices;
    double testing = 0;

    const double began = MPI_Wtime();
    vmb_trial_start(trial);
    const double started = MPI_Wtime();
    double now = started;
    for (uint64_t i = 0; i < slices; i++) {
        now = vmb_compute_for(&state->compute, now, slice);
        if (tests > 0) {
            const double before = now;
            int done = 0;
            MPI_Test(&trial->request, &done, MPI_STATUS_IGNORE);
            now = MPI_Wtime();
            testing += now - before;
        }
    }
    vmb_trial_complete(trial);
    const double ended = MPI_Wtime();

    if (counts) {
        overlap->sum.start += started - began;
        overlap->sum.compute += now - started - testing;
        overlap->sum.test += testing;
        overlap->sum.wait += ended - now;
    }
    return ended - began;
}

static struct parts mean_microseconds(const struct vmb_job *job, struct parts sum, uint64_t calls)
{
    const double scale = 1e6 / (double)calls / job->ranks;
    return (struct parts){scale * vmb_job_reduce(job, sum.start, MPI_SUM),
                          scale * vmb_job_reduce(job, sum.compute, MPI_SUM),
                          scale * vmb_job_reduce(job, sum.test, MPI_SUM),
                          scale * vmb_job_reduce(job, sum.wait, MPI_SUM)};
}

static struct vmb_timing measure(struct vmb_trial *trial, struct vmb_result *result)
{
    struct vmb_timing pure = {0};
    vmb_trial_time(trial, NULL, NULL, &pure);
    vmb_timing_free(&pure);
    struct overlap overlap = {.target = pure.own_seconds};
    vmb_trial_time(trial, overlapped_call, &overlap, &result->timing);

    const struct parts mean =
        mean_microseconds(&trial->run->job, overlap.sum, result->timing.iterations);
    const double exposed = result->timing.seconds * 1e6 - mean.compute;
    const struct {
        const char *title, *field;
        bool always_shown;
        double figure;
    } columns[] = {
        {"Compute(us)", "compute_us", true, mean.compute},
        {"Coll. Init(us)", "start_us", false, mean.start},
        {"MPI_Test(us)", "test_us", false, mean.test},
        {"MPI_Wait(us)", "wait_us", false, mean.wait},
        {"Pure Comm.(us)", "pure_us", true, pure.seconds * 1e6},
        {"Min Comm.(us)", NULL, false, pure.fastest_seconds * 1e6},
        {"Max Comm.(us)", NULL, false, pure.slowest_seconds * 1e6},
        {"Overlap(%)", "overlap_percent", true,
         fmax(0, 100 - 100 * exposed / (pure.seconds * 1e6))},
    };
    vmb_begin_row(trial, "Overall(us)", result);
    for (size_t i = 0; i < VMB_LENGTH(columns); i++) {
        if (columns[i].always_shown || trial->state->options.full)
            vmb_row_figure(&result->columns, columns[i].title, columns[i].figure);
        if (columns[i].field)
            vmb_record_real(&result->fields, columns[i].field, columns[i].figure);
    }
    return pure;
}

const struct vmb_form vmb_form = {
    .kind = VMB_NONBLOCKING,
    .name = "nonblocking",
    .program_prefix = "i",
    .program_suffix = "",
    .function_suffix = "",
    .stem_suffix = "",
    .legend = "# Overall = Coll. Init + Compute + MPI_Test + MPI_Wait\n\n",
    .traits = VMB_OVERLAPS,
    .measure = measure,
};
