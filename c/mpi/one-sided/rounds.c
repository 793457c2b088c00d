#include "rounds.h"

#include "base/sizes.h"
#include "check/region.h"
#include "synchronize.h"
#include "window.h"

struct rma_contents rma_contents_of(const struct rma_instance *rma, int target)
{
    struct rma_round round = rma->round;
    struct rma_contents contents = {.is_fetch_known = true, .is_after_known = true};
    round.data.seed = vmb_mix(round.data.seed) + (uint64_t)target; /* each way has its own data */
    rma->operation->contents(&round, &contents);
    return contents;
}

static void fill(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern, bool guarded)
{
    if (!buffer->data)
        return;
    if (guarded)
        vmb_buffer_guard(buffer);
    vmb_fill(vmb_whole(buffer, pattern->type), pattern);
}

static void fill_buffers(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    const bool guarded = rma->context->settings->check.enabled;
    if (transfer->is_origin) {
        const struct rma_contents contents = rma_contents_of(rma, transfer->target);
        const struct vmb_pattern poison = vmb_poison_for(contents.before);
        fill(&transfer->sent, &contents.sent, guarded);
        fill(&transfer->compare, &contents.compare, guarded);
        fill(&transfer->fetched, &poison, guarded);
    }
    if (transfer->is_target) {
        const struct rma_contents contents = rma_contents_of(rma, transfer->rank);
        rma_begin_local_access(transfer);
        fill(&transfer->exposed, &contents.before, guarded);
        rma_end_local_access(transfer);
    }
}

void rma_prepare(struct rma_instance *rma, struct vmb_round data, uint64_t most_calls)
{
    const int origins = rma->context->comm->ranks - 1;
    rma->round = (struct rma_round){.item = rma->context->item,
                                    .data = data,
                                    .origins = origins,
                                    .origin = rma->transfer.rank % origins,
                                    .most_calls = most_calls};
    fill_buffers(rma);
}

/* `data` is NULL if only the guards can be checked, and `holes` if `data` covers them too. */
static void check(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                  const struct vmb_pattern *data, const struct vmb_pattern *holes, const char *what)
{
    const struct vmb_message *message = &rma->transfer.message;
    struct vmb_verdict *verdict = rma->context->verdict;
    if (!buffer->data)
        return;
    if (data && holes && message->layout) {
        const uint64_t span = message->span, count = span / data->type->size;
        for (uint64_t slot = 0; slot < rma->transfer.slots; slot++)
            vmb_check_with_holes((struct vmb_region){buffer, slot * span, slot * count, count},
                                 data, message->layout, holes, what, verdict);
    } else if (data) {
        vmb_check(vmb_whole(buffer, data->type), data, what, verdict);
    }
    vmb_check_guards(buffer, what, verdict);
}

static void verify_origin(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    if (!transfer->is_origin || transfer->slots == 0)
        return;
    const struct rma_contents contents = rma_contents_of(rma, transfer->target);
    const struct vmb_pattern poison = vmb_poison_for(contents.before);
    check(rma, &transfer->fetched, contents.is_fetch_known ? &contents.fetched : NULL, &poison,
          "fetched data");
    check(rma, &transfer->sent, &contents.sent, NULL, "origin buffer");
    check(rma, &transfer->compare, &contents.compare, NULL, "compare buffer");
}

static void verify_target(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    if (!transfer->is_target)
        return;
    const struct rma_contents contents = rma_contents_of(rma, transfer->rank);
    rma_begin_local_access(transfer);
    check(rma, &transfer->exposed, contents.is_after_known ? &contents.after : NULL,
          &contents.before, rma->round.calls ? "target window after the loop" : "target window");
    rma_end_local_access(transfer);
}

void rma_verify(const struct rma_instance *rma)
{
    vmb_comm_barrier(rma->context->comm);
    verify_origin(rma);
    verify_target(rma);
}

static uint64_t count_fresh_rounds(void *self, const struct vmb_timing *earlier)
{
    const struct rma_instance *rma = self;
    const uint64_t count = rma->transfer.message.payload / rma->context->item->type->size;
    if (earlier[RMA_TIMED].iterations > 0 || !rma->operation->fewest_rounds)
        return rma->rounds;
    return vmb_max(rma->rounds, rma->operation->fewest_rounds(count));
}

static void prepare_fresh(void *self, struct vmb_round data)
{
    rma_prepare(self, data, 0);
}

void rma_run_fresh(void *self, uint64_t iterations)
{
    const struct rma_instance *rma = self;
    rma_open_access(&rma->transfer);
    rma->operation->iterate(&rma->transfer, iterations);
}

/* Each side is checked as soon as the synchronization under test promises its data. A later unlock
 * would hide a flush that does not complete. */
void rma_verify_fresh(void *self)
{
    const struct rma_instance *rma = self;
    const struct rma_transfer *transfer = &rma->transfer;
    if (transfer->sync == RMA_FLUSH && transfer->lock_type == MPI_LOCK_SHARED) {
        rma_verify(rma);
        vmb_comm_barrier(rma->context->comm);
        rma_close_access(transfer);
    } else {
        verify_origin(rma);
        rma_close_access(transfer);
        vmb_comm_barrier(rma->context->comm);
        verify_target(rma);
    }
    rma->context->verdict->checked_calls += transfer->slots;
}

const struct vmb_pass rma_fresh_pass = {.enter = count_fresh_rounds,
                                        .prepare = prepare_fresh,
                                        .run = rma_run_fresh,
                                        .verify = rma_verify_fresh};

/* Under contention a fetched value depends on the order, so origins also take turns alone. */
static void prepare_alone(void *self, struct vmb_round data)
{
    struct rma_instance *rma = self;
    struct rma_transfer *transfer = &rma->transfer;
    const uint64_t turn = data.number % (uint64_t)(rma->context->comm->ranks - 1);
    rma->round = (struct rma_round){.item = rma->context->item, .data = data, .origins = 1};
    if (transfer->is_origin && turn != (uint64_t)transfer->rank)
        transfer->slots = 0; /* it still takes part in the synchronization */
    fill_buffers(rma);
}

static void verify_alone(void *self)
{
    struct rma_instance *rma = self;
    rma_verify_fresh(rma);
    rma->transfer.slots = rma_slots(rma->context);
}

const struct vmb_pass rma_alone_pass = {.enter = count_fresh_rounds,
                                        .prepare = prepare_alone,
                                        .run = rma_run_fresh,
                                        .verify = verify_alone};

static void prepare_loop(void *self, struct vmb_round data)
{
    struct rma_instance *rma = self;
    rma_prepare(rma, data,
                1 + vmb_most_iterations(rma->context->settings, rma->context->item->size));
}

static void begin_batches(void *self)
{
    const struct rma_instance *rma = self;
    rma_open_access(&rma->transfer);
}

static void run_batch(void *self, uint64_t iterations)
{
    struct rma_instance *rma = self;
    rma->round.calls += iterations;
    rma->operation->iterate(&rma->transfer, iterations);
}

static void end_batches(void *self)
{
    const struct rma_instance *rma = self;
    rma_close_access(&rma->transfer);
    /* A passive target serves the origins from inside this call. Intel MPI's allreduce polls so
     * rarely that waiting in it makes a put take up to 30 times as long. */
    vmb_comm_wait_at(rma->context->comm, rma->context->comm->ranks - 1);
}

static void verify_loop(void *self)
{
    struct rma_instance *rma = self;
    const enum vmb_op op = rma->context->item->op;
    if ((op == VMB_OP_LXOR || op == VMB_OP_BXOR) && rma->round.calls % 2 == 0) {
        begin_batches(rma); /* an even number would leave no trace */
        run_batch(rma, 1);
        end_batches(rma);
    }
    rma_verify(rma);
    /* Only in a tally does each call of the loop leave a mark of its own. */
    const bool is_tally = rma_contents_of(rma, 0).after.kind == VMB_PATTERN_TALLY;
    rma->context->verdict->checked_calls += is_tally ? rma->round.calls : rma->transfer.slots;
}

const struct vmb_pass rma_timed_pass = {.clock = VMB_TIME_BATCHES,
                                        .prepare = prepare_loop,
                                        .begin = begin_batches,
                                        .run = run_batch,
                                        .end = end_batches,
                                        .verify = verify_loop};
