/* The three calls that apply an op. */
#include "passes.h"
#include "synchronize.h"

#include "base/sizes.h"

bool rma_reduces(const struct vmb_case *item)
{
    return VMB_OP_BIT(item->op) & VMB_REDUCTION_OPS;
}

struct vmb_reduction rma_reduction(const struct vmb_case *item, int origins)
{
    return (struct vmb_reduction){item->type, item->op, origins + 1, vmb_max(1, item->count)};
}

uint64_t rma_longest_batch(const struct vmb_case *item, int origins)
{
    return item->op == VMB_OP_SUM ? vmb_max(1, vmb_tally_limit(item->type) / (uint64_t)origins) : 0;
}

static uint64_t fewest_rounds(const struct vmb_case *item, int origins)
{
    return rma_reduces(item) ? vmb_rounds_for_reduction(rma_reduction(item, origins))
                             : vmb_rounds_for_copy(item->type, item->count);
}

static struct vmb_pattern operands(const struct rma_round *round, int first, int end)
{
    return vmb_reduction_pattern(rma_reduction(round->item, round->origins), round->data, first,
                                 end);
}

static void reduction_contents(const struct rma_round *round, struct rma_contents *contents)
{
    contents->before = operands(round, 0, 1);
    contents->sent = operands(round, round->origin + 1, round->origin + 2);
    contents->after = operands(round, 0, round->origins + 1);
    contents->fetched = round->calls > 1 ? contents->after : contents->before;
}

/* Origins that replace at once all send the same data, so the outcome is the same whoever wins. */
static void replace_contents(const struct rma_round *round, struct rma_contents *contents)
{
    const struct vmb_type *type = round->item->type;
    const bool replaces = round->item->op == VMB_OP_REPLACE;
    contents->before = vmb_copy_pattern(type, round->data, 1, 0);
    contents->sent = vmb_copy_pattern(type, round->data, 0, 1);
    /* An old value that equals the new one by chance would hide a lost update. */
    if (type->size <= 2 && type->number != VMB_NUMBER_BOOLEAN)
        contents->sent = vmb_poison_for(contents->before);
    if (round->data.flatness != VMB_VARIED) {
        struct vmb_round opposite = round->data;
        opposite.flatness = opposite.flatness == VMB_ALL_ONES ? VMB_ALL_ZEROS : VMB_ALL_ONES;
        contents->sent = vmb_copy_pattern(type, opposite, 0, 1);
    }
    contents->after = replaces ? contents->sent : contents->before;
    contents->fetched = round->calls > 1 ? contents->after : contents->before;
    contents->is_fetch_known |= !replaces;
}

static void tally_contents(const struct rma_round *round, uint64_t capacity,
                           struct rma_contents *contents)
{
    const struct vmb_type *type = round->item->type;
    const uint64_t steps = round->calls * (uint64_t)round->origins;
    contents->before = vmb_tally_pattern(type, round->data, capacity, true, 0);
    contents->sent = vmb_tally_pattern(type, round->data, capacity, false, 1);
    contents->after = vmb_tally_pattern(type, round->data, capacity, true, steps);
    contents->fetched = vmb_tally_pattern(type, round->data, capacity, true, vmb_max(steps, 1) - 1);
}

/* For products, and for sums that go unchecked. Thousands of any other operand would overflow,
 * which the standard leaves undefined. */
static void neutral_contents(const struct rma_round *round, struct rma_contents *contents)
{
    contents->before = contents->after = contents->fetched = operands(round, 0, 1);
    contents->sent = operands(round, 0, 0);
    contents->is_fetch_known = true;
}

static void accumulate_contents(const struct rma_round *round, struct rma_contents *contents)
{
    const enum vmb_op op = round->item->op;
    const uint64_t capacity = vmb_size_product(round->most_calls, (uint64_t)round->origins);
    const bool is_loop = round->most_calls > 0;
    contents->is_fetch_known = round->origins == 1;
    if (op == VMB_OP_REPLACE || op == VMB_OP_NO_OP)
        replace_contents(round, contents);
    else if (is_loop && op == VMB_OP_SUM && capacity <= vmb_tally_limit(round->item->type))
        tally_contents(round, capacity, contents);
    else if (round->most_calls > 1 && (op == VMB_OP_SUM || op == VMB_OP_PROD))
        neutral_contents(round, contents);
    else
        reduction_contents(round, contents);
    /* A loop makes an odd number of these, so its last fetch finds the start again. A logical op
     * has by then turned that into 0 or 1, which no pattern holds. */
    if (op == VMB_OP_BXOR)
        contents->fetched = contents->before;
    if (op == VMB_OP_LXOR && round->calls > 1)
        contents->is_fetch_known = false;
}

#define ACCUMULATE(integer) RMA_ORIGIN(sent, integer), RMA_TARGET(integer), t->op

RMA_INLINE void accumulate(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Accumulate, ACCUMULATE, t->window);
}

static void request_accumulate(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Raccumulate, ACCUMULATE, t->window, &slot->request);
}

static void iterate_accumulate(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate_call(transfer, iterations, accumulate);
}

const struct rma_operation rma_accumulate = {
    .sends = true,
    .iterate = iterate_accumulate,
    .issue = accumulate,
    .issue_request = request_accumulate,
    .request_call = "MPI_Raccumulate",
    .contents = accumulate_contents,
    .fewest_rounds = fewest_rounds,
};

#define GET_ACCUMULATE(integer)                                                                    \
    RMA_ORIGIN(sent, integer), RMA_ORIGIN(fetched, integer), RMA_TARGET(integer), t->op

RMA_INLINE void get_accumulate(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Get_accumulate, GET_ACCUMULATE, t->window);
}

static void request_get_accumulate(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Rget_accumulate, GET_ACCUMULATE, t->window, &slot->request);
}

static void iterate_get_accumulate(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate_call(transfer, iterations, get_accumulate);
}

const struct rma_operation rma_get_accumulate = {
    .sends = true,
    .fetches = true,
    .exclusive_syncs = 1U << RMA_LOCK | 1U << RMA_FLUSH | 1U << RMA_FLUSH_LOCAL,
    .iterate = iterate_get_accumulate,
    .issue = get_accumulate,
    .issue_request = request_get_accumulate,
    .request_call = "MPI_Rget_accumulate",
    .contents = accumulate_contents,
    .fewest_rounds = fewest_rounds,
    .contention = &rma_tickets_pass,
};

RMA_INLINE void fetch_and_op(const struct rma_transfer *t, struct rma_slot *slot)
{
    MPI_Fetch_and_op(slot->sent, slot->fetched, t->at_origin.datatype, t->target,
                     slot->displacement, t->op, t->window);
}

static void iterate_fetch_and_op(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate_call(transfer, iterations, fetch_and_op);
}

const struct rma_operation rma_fetch_and_op = {
    .sends = true,
    .fetches = true,
    .exclusive_syncs = 1U << RMA_LOCK,
    .iterate = iterate_fetch_and_op,
    .issue = fetch_and_op,
    .contents = accumulate_contents,
    .fewest_rounds = fewest_rounds,
    .contention = &rma_tickets_pass,
};
