#include "rounds.h"

#include "check/region.h"
#include "run/watchdog.h"
#include "synchronize.h"
#include "window.h"

struct rma_scene rma_next_scene(struct vmb_run *run, const struct vmb_case *item)
{
    struct rma_state *state = run->state;
    const int origins = run->job.ranks - 1;
    return (struct rma_scene){.item = item,
                              .round = vmb_round(run, state->next_round++),
                              .origins = origins,
                              .origin = run->job.rank % origins};
}

struct rma_plan rma_plan_for(const struct vmb_run *run, struct rma_scene scene, int target)
{
    const struct rma_operation *operation = run->program->operation;
    struct rma_plan plan = {.is_fetch_known = true, .is_after_known = true};
    scene.round.seed = vmb_mix(scene.round.seed) + (uint64_t)target; /* each way has its own data */
    operation->plan(&scene, &plan);
    return plan;
}

static void fill(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern, bool guarded)
{
    if (!buffer->data)
        return;
    if (guarded)
        vmb_buffer_guard(buffer);
    vmb_fill(vmb_whole(buffer, pattern->type), pattern);
}

void rma_prepare(struct vmb_run *run, const struct rma_scene *scene)
{
    const struct rma_transfer *transfer = rma_transfer_of(run);
    const bool guarded = run->settings.check.enabled;
    if (transfer->is_origin) {
        const struct rma_plan plan = rma_plan_for(run, *scene, transfer->target);
        const struct vmb_pattern poison = vmb_poison_for(plan.before);
        fill(&transfer->sent, &plan.sent, guarded);
        fill(&transfer->compare, &plan.compare, guarded);
        fill(&transfer->fetched, &poison, guarded);
    }
    if (transfer->is_target) {
        const struct rma_plan plan = rma_plan_for(run, *scene, transfer->rank);
        rma_begin_local_access(transfer);
        fill(&transfer->exposed, &plan.before, guarded);
        rma_end_local_access(transfer);
    }
    vmb_job_barrier(&run->job);
    vmb_watchdog_progress();
}

struct expectation {
    const struct vmb_pattern *data;  /* NULL if only the guards can be checked */
    const struct vmb_pattern *holes; /* NULL if `data` covers the holes too */
    const char *what;
};

static void check(const struct rma_transfer *transfer, const struct vmb_buffer *buffer,
                  struct expectation expected, struct vmb_verdict *verdict)
{
    if (!buffer->data)
        return;
    const struct vmb_layout *layout = expected.holes ? transfer->message.layout : NULL;
    if (expected.data && layout) {
        const uint64_t span = transfer->message.span, count = span / expected.data->type->size;
        for (uint64_t slot = 0; slot < transfer->slots; slot++)
            vmb_check_with_holes((struct vmb_region){buffer, slot * span, slot * count, count},
                                 expected.data, layout, expected.holes, expected.what, verdict);
    } else if (expected.data) {
        vmb_check(vmb_whole(buffer, expected.data->type), expected.data, expected.what, verdict);
    }
    vmb_check_guards(buffer, expected.what, verdict);
}

static void verify_origin(const struct vmb_run *run, const struct rma_transfer *transfer,
                          const struct rma_scene *scene, struct vmb_verdict *verdict)
{
    if (!transfer->is_origin || transfer->slots == 0)
        return;
    const struct rma_plan plan = rma_plan_for(run, *scene, transfer->target);
    const struct vmb_pattern poison = vmb_poison_for(plan.before);
    check(transfer, &transfer->fetched,
          (struct expectation){plan.is_fetch_known ? &plan.fetched : NULL, &poison, "fetched data"},
          verdict);
    check(transfer, &transfer->sent, (struct expectation){&plan.sent, NULL, "origin buffer"},
          verdict);
    check(transfer, &transfer->compare, (struct expectation){&plan.compare, NULL, "compare buffer"},
          verdict);
}

static void verify_target(const struct vmb_run *run, const struct rma_transfer *transfer,
                          const struct rma_scene *scene, struct vmb_verdict *verdict)
{
    if (!transfer->is_target)
        return;
    const struct rma_plan plan = rma_plan_for(run, *scene, transfer->rank);
    rma_begin_local_access(transfer);
    check(transfer, &transfer->exposed,
          (struct expectation){plan.is_after_known ? &plan.after : NULL, &plan.before,
                               scene->calls ? "target window after the loop" : "target window"},
          verdict);
    rma_end_local_access(transfer);
}

void rma_verify(struct vmb_run *run, const struct rma_scene *scene, struct vmb_verdict *verdict)
{
    const struct rma_transfer *transfer = rma_transfer_of(run);
    vmb_job_barrier(&run->job);
    verify_origin(run, transfer, scene, verdict);
    verify_target(run, transfer, scene, verdict);
}

/* Each side is checked as soon as the synchronization under test promises its data. A later unlock
 * would hide a flush that does not complete. */
void rma_play(struct vmb_run *run, const struct rma_scene *scene, struct vmb_verdict *verdict)
{
    const struct rma_operation *operation = run->program->operation;
    const struct rma_transfer *transfer = rma_transfer_of(run);
    const bool keeps_lock = transfer->sync == RMA_FLUSH && transfer->lock_type == MPI_LOCK_SHARED;
    rma_prepare(run, scene);
    rma_open_access(transfer);
    operation->iterate(transfer, 1);
    if (keeps_lock) {
        rma_verify(run, scene, verdict);
        vmb_job_barrier(&run->job);
        rma_close_access(transfer);
    } else {
        verify_origin(run, transfer, scene, verdict);
        rma_close_access(transfer);
        vmb_job_barrier(&run->job);
        verify_target(run, transfer, scene, verdict);
    }
    verdict->checked_calls += transfer->slots;
}

/* Under contention a fetched value depends on the order, so origins also take turns alone. */
static void play_alone(struct vmb_run *run, struct rma_scene scene, struct vmb_verdict *verdict)
{
    struct rma_transfer *transfer = rma_transfer_of(run);
    const uint64_t slots = transfer->slots;
    const bool has_turn = scene.round.number % (uint64_t)scene.origins == (uint64_t)transfer->rank;
    scene.origins = 1;
    scene.origin = 0;
    if (transfer->is_origin && !has_turn)
        transfer->slots = 0; /* it still takes part in the synchronization */
    rma_play(run, &scene, verdict);
    transfer->slots = slots;
}

void rma_check_rounds(struct vmb_run *run, const struct vmb_case *item, uint64_t rounds,
                      struct vmb_verdict *verdict)
{
    const struct rma_operation *operation = run->program->operation;
    for (uint64_t round = 0; round < rounds; round++) {
        const struct rma_scene scene = rma_next_scene(run, item);
        rma_play(run, &scene, verdict);
    }
    for (uint64_t round = 0; operation->fetches && run->job.ranks > 2 && round < rounds; round++)
        play_alone(run, rma_next_scene(run, item), verdict);
}
