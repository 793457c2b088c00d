#include "check/region.h"
#include "rounds.h"
#include "synchronize.h"
#include "window.h"

#define FRESH_ROUNDS 16 /* a match, and a near miss in each of up to 8 bytes */
#define RACES 32

static struct vmb_pattern element_of(const struct rma_scene *scene, uint64_t bits)
{
    return vmb_constant_pattern(scene->item->type, scene->round, bits);
}

static uint64_t old_value(const struct rma_scene *scene)
{
    return vmb_pattern_key(scene->round, 0, 0);
}

/* Never the old value, and different for each origin as far as the type has room. */
static uint64_t new_value(const struct rma_scene *scene, int origin)
{
    const struct vmb_type *type = scene->item->type;
    const uint64_t others = type->number == VMB_NUMBER_BOOLEAN ? 1 : type->size == 1 ? 255 : 65535;
    return ~(old_value(scene) ^ ((uint64_t)origin % others));
}

static void plan_swap(const struct rma_scene *scene, struct rma_plan *plan)
{
    const uint64_t old = old_value(scene), round = scene->round.number;
    plan->before = plan->after = plan->fetched = plan->compare = element_of(scene, old);
    if (scene->most_calls > 0) { /* in the loop every swap succeeds, and changes nothing */
        plan->sent = plan->before;
        return;
    }
    plan->sent = element_of(scene, new_value(scene, scene->origin));
    if (round % 2 == 1) {
        plan->compare = element_of(scene, old ^ UINT64_C(1) << 8 * (round / 2 % scene->item->size));
        return;
    }
    plan->after = plan->sent;
    plan->is_after_known = plan->is_fetch_known = scene->origins == 1;
}

static bool has_won(const struct rma_transfer *transfer, const struct rma_plan *plan)
{
    struct vmb_verdict unrecorded = {0};
    return transfer->is_origin && vmb_check(vmb_whole(&transfer->fetched, plan->before.type),
                                            &plan->before, "", &unrecorded);
}

static void race(struct vmb_run *run, struct rma_scene scene, struct vmb_verdict *verdict)
{
    const struct rma_transfer *transfer = rma_transfer_of(run);
    const int target = run->job.ranks - 1;
    scene.round.number *= 2; /* so that the compare value matches */
    rma_play(run, &scene, verdict);

    struct rma_plan plan = rma_plan_for(run, scene, target);
    const bool won = has_won(transfer, &plan);
    if (!vmb_check_number(verdict, "winners of one compare-and-swap race", 1,
                          vmb_job_sum(&run->job, won)))
        return;
    scene.origin = vmb_job_first_rank(&run->job, won);
    plan = rma_plan_for(run, scene, target);
    if (transfer->is_target) {
        rma_begin_local_access(transfer);
        vmb_check(vmb_whole(&transfer->exposed, plan.sent.type), &plan.sent,
                  "target window after a race", verdict);
        rma_end_local_access(transfer);
    } else if (!won) {
        vmb_check(vmb_whole(&transfer->fetched, plan.sent.type), &plan.sent,
                  "value fetched by the loser of a race", verdict);
    }
}

static void check_races(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    const struct rma_state *state = run->state;
    const uint64_t races = RACES + state->rounds;
    for (uint64_t i = 0; i < races; i++)
        race(run, rma_next_scene(run, item), &result->verdict);
    vmb_record_integer(&result->fields, "races", (int64_t)races);
}

static uint64_t fewest_rounds(uint64_t count)
{
    (void)count;
    return FRESH_ROUNDS;
}

RMA_INLINE void compare_and_swap(const struct rma_transfer *t, uint64_t offset)
{
    MPI_Compare_and_swap(t->sent.mpi + offset, t->compare.mpi + offset, t->fetched.mpi + offset,
                         t->message.datatype, t->target, t->displacement + (MPI_Aint)offset,
                         t->window);
}

static void iterate(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, compare_and_swap);
}

const struct rma_operation rma_compare_and_swap = {
    .sends = true,
    .fetches = true,
    .compares = true,
    .exclusive_syncs = 1U << RMA_LOCK,
    .iterate = iterate,
    .plan = plan_swap,
    .fewest_rounds = fewest_rounds,
    .contend = check_races,
};
