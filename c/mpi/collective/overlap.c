/* A non-blocking call around dummy work that lasts as long as the bare call did. */
#include "measure/overlap.h"
#include "base/sizes.h"
#include "instance.h"

enum part {
    START,
    COMPUTE,
    TEST,
    WAIT,
    PARTS
};

static uint64_t set_work(void *self, const struct vmb_passes *earlier)
{
    struct collective_instance *call = self;
    call->overlap.work = vmb_timing_of(earlier, collective_single_calls(call))->own_seconds;
    return 1;
}

static void work(void *self)
{
    struct collective_instance *call = self;
    const uint64_t tests = call->shared->options.test_calls, slices = vmb_max(tests, 1);
    double now = call->overlap.started = MPI_Wtime(), testing = 0;
    for (uint64_t i = 0; i < slices; i++) {
        now = vmb_compute_for(&call->shared->compute, now, call->overlap.work / (double)slices);
        if (tests > 0) {
            const double before = now;
            int done = 0;
            MPI_Test(&call->request, &done, MPI_STATUS_IGNORE);
            now = MPI_Wtime();
            testing += now - before;
        }
    }
    call->overlap.worked = now;
    call->overlap.testing = testing;
}

static void run(void *self, uint64_t iterations)
{
    (void)iterations;
    collective_start(self);
    work(self);
    collective_finish(self);
}

static void add_parts(void *self, struct vmb_span span)
{
    struct collective_instance *call = self;
    double *sums = call->overlap.sums;
    if (!span.counts)
        return;
    sums[START] += call->overlap.started - span.start;
    sums[COMPUTE] += call->overlap.worked - call->overlap.started - call->overlap.testing;
    sums[TEST] += call->overlap.testing;
    sums[WAIT] += span.end - call->overlap.worked;
}

const struct vmb_pass collective_overlapped_pass = {.clock = VMB_TIME_EACH_CALL,
                                                    .enter = set_work,
                                                    .prepare = collective_prepare,
                                                    .run = run,
                                                    .meanwhile = work,
                                                    .complete = add_parts,
                                                    .verify = collective_verify};

void collective_report_overlap(const struct collective_instance *call,
                               const struct vmb_timing *pure, struct vmb_result *result)
{
    const struct vmb_comm *comm = &call->context->groups->everyone;
    double mean[PARTS];
    for (int part = 0; part < PARTS; part++)
        mean[part] = 1e6 * vmb_comm_reduce(comm, call->overlap.sums[part], MPI_SUM) /
                     (double)result->timing.iterations / comm->ranks;
    const struct {
        const char *title, *field;
        bool always_shown;
        double figure;
    } columns[] = {
        {"Compute(us)", "compute_us", true, mean[COMPUTE]},
        {"Coll. Init(us)", "start_us", false, mean[START]},
        {"MPI_Test(us)", "test_us", false, mean[TEST]},
        {"MPI_Wait(us)", "wait_us", false, mean[WAIT]},
        {"Pure Comm.(us)", "pure_us", true, pure->seconds * 1e6},
        {"Min Comm.(us)", NULL, false, pure->fastest_seconds * 1e6},
        {"Max Comm.(us)", NULL, false, pure->slowest_seconds * 1e6},
        {"Overlap(%)", "overlap_percent", true,
         vmb_overlap_percent(result->timing.seconds * 1e6, mean[COMPUTE], pure->seconds * 1e6)},
    };
    for (size_t i = 0; i < VMB_LENGTH(columns); i++) {
        if (columns[i].always_shown || call->shared->options.full)
            vmb_row_figure(&result->columns, columns[i].title, columns[i].figure);
        if (columns[i].field)
            vmb_record_real(&result->fields, columns[i].field, columns[i].figure);
    }
}
