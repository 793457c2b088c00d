#include "measure.h"

#include "base/sizes.h"
#include "presentation.h"
#include "rounds.h"
#include "run/handles.h"
#include "synchronize.h"
#include "window.h"

static void begin_stretch(void *context)
{
    const struct vmb_run *run = context;
    rma_open_access(rma_transfer_of(run));
    vmb_job_barrier(&run->job);
}

static double run_batch(void *context, uint64_t iterations, bool counts)
{
    const struct vmb_run *run = context;
    const struct rma_operation *operation = run->program->operation;
    struct rma_state *state = run->state;
    (void)counts;
    state->loop_calls += iterations;
    const double start = MPI_Wtime();
    operation->iterate(&state->transfer, iterations);
    return MPI_Wtime() - start;
}

static void end_stretch(void *context)
{
    const struct vmb_run *run = context;
    rma_close_access(rma_transfer_of(run));
    /* A passive target serves the origins from inside this call. Intel MPI's allreduce polls so
     * rarely that waiting in it makes a put take up to 30 times as long. */
    vmb_job_wait_at(&run->job, run->job.ranks - 1);
}

static void time_loop(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    struct rma_state *state = run->state;
    const struct vmb_loop loop = {.context = run,
                                  .begin = begin_stretch,
                                  .run = run_batch,
                                  .end = end_stretch,
                                  .timing_ranks = run->job.ranks - 1};
    struct rma_scene scene = rma_next_scene(run, item);
    scene.most_calls = vmb_most_iterations(run, item->size);
    state->loop_calls = 0;
    rma_prepare(run, &scene);
    vmb_time(run, item->size, &loop, &result->timing);
    if (!run->settings.check.enabled)
        return;
    if ((item->op == VMB_OP_LXOR || item->op == VMB_OP_BXOR) && state->loop_calls % 2 == 0) {
        begin_stretch(run); /* an even number would leave no trace */
        run_batch(run, 1, false);
        end_stretch(run);
    }
    scene.calls = state->loop_calls;
    rma_verify(run, &scene, &result->verdict);

    /* Only in a tally does each call of the loop leave a mark of its own. */
    const bool is_tally = rma_plan_for(run, scene, 0).after.kind == VMB_PATTERN_TALLY;
    result->verdict.checked_calls += is_tally ? scene.calls : state->transfer.slots;
}

static void check_and_time(struct vmb_run *run, const struct vmb_case *item,
                           struct vmb_result *result)
{
    const struct rma_operation *operation = run->program->operation;
    struct rma_state *state = run->state;
    struct vmb_verdict *verdict = &result->verdict;
    const uint64_t count = state->transfer.message.payload / item->type->size;
    const uint64_t fewest = operation->fewest_rounds ? operation->fewest_rounds(count) : 1;
    rma_check_rounds(run, item, vmb_max(state->rounds, fewest), verdict);
    time_loop(run, item, result);
    rma_check_rounds(run, item, state->rounds, verdict);
    if (operation->contend && run->job.ranks > 2)
        operation->contend(run, item, result);

    /* Libraries disagree on how a pair's padding travels in a one-sided reduction. */
    if (verdict->outcome == VMB_FAILED && vmb_type_is_padded_pair(item->type) &&
        (item->op == VMB_OP_MAXLOC || item->op == VMB_OP_MINLOC))
        verdict->outcome = VMB_WARNING;
    state->failed_cases += verdict->outcome == VMB_FAILED;
    state->passed_cases += verdict->outcome == VMB_PASSED;
}

void rma_measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    struct rma_state *state = run->state;
    struct rma_transfer *transfer = &state->transfer;
    rma_record_choices(run, &result->fields);
    if (!rma_window_fits(run, item->size * transfer->slots))
        return;
    result->skipped = vmb_message_open(run, item, &transfer->message);
    if (result->skipped)
        return;
#ifndef HAVE_MPI_PUT_C
    vmb_message_fit_int(&transfer->message);
#endif
    const uint64_t bytes = transfer->message.span * transfer->slots;
    transfer->op = vmb_mpi_op(item->op);
    transfer->sent.bytes = transfer->sent.data ? bytes : 0;
    transfer->fetched.bytes = transfer->fetched.data ? bytes : 0;
    transfer->compare.bytes = transfer->compare.data ? bytes : 0;
    state->next_round = 0;

    rma_create_window(run, bytes);
    if (run->settings.check.enabled)
        check_and_time(run, item, result);
    else
        time_loop(run, item, result);
    rma_free_window(run);

    const double ways = transfer->traffic == RMA_ONE_WAY ? 1 : 2;
    result->operations_per_iteration = ways;
    if (run->program->features & VMB_HAS_WINDOW)
        result->bytes_per_iteration = ways * (double)(transfer->message.payload * transfer->slots);
    vmb_message_report(run, &transfer->message, result);
    vmb_message_close(&transfer->message);
}
