/* The three calls that apply an op. The window's old data is operand 0; origin n's is n + 1. */
#include "synchronize.h"
#include "tickets.h"

#include "base/sizes.h"

static struct vmb_pattern operands(const struct rma_scene *scene, int first, int end)
{
    return vmb_reduction_pattern(scene->item->type, scene->item->op, scene->round,
                                 scene->origins + 1, first, end);
}

static void plan_reduction(const struct rma_scene *scene, struct rma_plan *plan)
{
    plan->before = operands(scene, 0, 1);
    plan->sent = operands(scene, scene->origin + 1, scene->origin + 2);
    plan->after = operands(scene, 0, scene->origins + 1);
    plan->fetched = scene->calls > 1 ? plan->after : plan->before;
}

/* Origins that replace at once all send the same data, so the outcome is the same whoever wins. */
static void plan_replace(const struct rma_scene *scene, struct rma_plan *plan)
{
    const struct vmb_type *type = scene->item->type;
    const bool replaces = scene->item->op == VMB_OP_REPLACE;
    plan->before = vmb_copy_pattern(type, scene->round, 1, 0);
    plan->sent = vmb_copy_pattern(type, scene->round, 0, 1);
    /* An old value that equals the new one by chance would hide a lost update. */
    if (type->size <= 2 && type->number != VMB_NUMBER_BOOLEAN)
        plan->sent = vmb_poison_for(plan->before);
    plan->after = replaces ? plan->sent : plan->before;
    plan->fetched = scene->calls > 1 ? plan->after : plan->before;
    plan->is_fetch_known |= !replaces;
}

static void plan_tally(const struct rma_scene *scene, uint64_t capacity, struct rma_plan *plan)
{
    const struct vmb_type *type = scene->item->type;
    const uint64_t steps = scene->calls * (uint64_t)scene->origins;
    plan->before = vmb_tally_pattern(type, scene->round, capacity, true, 0);
    plan->sent = vmb_tally_pattern(type, scene->round, capacity, false, 1);
    plan->after = vmb_tally_pattern(type, scene->round, capacity, true, steps);
    plan->fetched = vmb_tally_pattern(type, scene->round, capacity, true, vmb_max(steps, 1) - 1);
}

/* Thousands of any other operand would overflow, which the standard leaves undefined. */
static void plan_neutral(const struct rma_scene *scene, struct rma_plan *plan)
{
    plan->before = plan->after = plan->fetched = operands(scene, 0, 1);
    plan->sent = operands(scene, 0, 0);
    plan->is_fetch_known = true;
}

static void plan_accumulate(const struct rma_scene *scene, struct rma_plan *plan)
{
    const enum vmb_op op = scene->item->op;
    const uint64_t capacity = vmb_size_product(scene->most_calls, (uint64_t)scene->origins);
    const bool is_loop = scene->most_calls > 0;
    plan->is_fetch_known = scene->origins == 1;
    if (op == VMB_OP_REPLACE || op == VMB_OP_NO_OP)
        plan_replace(scene, plan);
    else if (is_loop && op == VMB_OP_SUM && capacity <= vmb_tally_limit(scene->item->type))
        plan_tally(scene, capacity, plan);
    else if (is_loop && (op == VMB_OP_SUM || op == VMB_OP_PROD))
        plan_neutral(scene, plan);
    else
        plan_reduction(scene, plan);
    /* A loop makes an odd number of these, so its last fetch finds the start again. A logical op
     * has by then turned that into 0 or 1, which no pattern holds. */
    if (op == VMB_OP_BXOR)
        plan->fetched = plan->before;
    if (op == VMB_OP_LXOR && scene->calls > 1)
        plan->is_fetch_known = false;
}

RMA_INLINE void accumulate(const struct rma_transfer *t, uint64_t offset)
{
#define ACCUMULATE(count)                                                                          \
    t->sent.mpi + offset, count, t->message.datatype, t->target,                                   \
        t->displacement + (MPI_Aint)offset, count, t->message.datatype, t->op, t->window
    RMA_CALL(MPI_Accumulate, t->message.count, ACCUMULATE);
}

static void iterate_accumulate(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, accumulate);
}

const struct rma_operation rma_accumulate = {
    .sends = true,
    .iterate = iterate_accumulate,
    .plan = plan_accumulate,
    .fewest_rounds = vmb_rounds_for_edges,
};

RMA_INLINE void get_accumulate(const struct rma_transfer *t, uint64_t offset)
{
#define GET_ACCUMULATE(count)                                                                      \
    t->sent.mpi + offset, count, t->message.datatype, t->fetched.mpi + offset, count,              \
        t->message.datatype, t->target, t->displacement + (MPI_Aint)offset, count,                 \
        t->message.datatype, t->op, t->window
    RMA_CALL(MPI_Get_accumulate, t->message.count, GET_ACCUMULATE);
}

static void iterate_get_accumulate(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, get_accumulate);
}

const struct rma_operation rma_get_accumulate = {
    .sends = true,
    .fetches = true,
    .exclusive_syncs = 1U << RMA_LOCK | 1U << RMA_FLUSH | 1U << RMA_FLUSH_LOCAL,
    .iterate = iterate_get_accumulate,
    .plan = plan_accumulate,
    .fewest_rounds = vmb_rounds_for_edges,
    .contend = rma_check_tickets,
};

RMA_INLINE void fetch_and_op(const struct rma_transfer *t, uint64_t offset)
{
    MPI_Fetch_and_op(t->sent.mpi + offset, t->fetched.mpi + offset, t->message.datatype, t->target,
                     t->displacement + (MPI_Aint)offset, t->op, t->window);
}

static void iterate_fetch_and_op(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, fetch_and_op);
}

const struct rma_operation rma_fetch_and_op = {
    .sends = true,
    .fetches = true,
    .exclusive_syncs = 1U << RMA_LOCK,
    .iterate = iterate_fetch_and_op,
    .plan = plan_accumulate,
    .fewest_rounds = vmb_rounds_for_edges,
    .contend = rma_check_tickets,
};
