/* Every partition of every round has data of its own, by sender and receiver. */
#include "partitioned.h"

#include "base/activity.h"
#include "measure/wait_order.h"

static struct vmb_region region_of(const struct partitioned_instance *exchange,
                                   const struct partitioned_side *side, int number)
{
    const uint64_t partition = (uint64_t)(number % exchange->partitions),
                   span = side->partition.span;
    const uint64_t count = span / exchange->context->item->type->size;
    return (struct vmb_region){&side->buffer[number / exchange->partitions], partition * span,
                               partition * count, count};
}

static struct vmb_pattern data_of(const struct partitioned_instance *exchange,
                                  const struct partitioned_side *side, int number)
{
    const int own = exchange->context->comm->rank,
              peer = partitioned_peer(exchange, number / exchange->partitions);
    const bool is_sent = side == &exchange->out;
    return vmb_copy_pattern(exchange->context->item->type, exchange->round, is_sent ? own : peer,
                            is_sent ? peer : own);
}

static void fill(const struct partitioned_instance *exchange, const struct partitioned_side *side,
                 int number, bool as_poison)
{
    const struct vmb_pattern data = data_of(exchange, side, number), poison = vmb_poison_for(data);
    vmb_fill_message(region_of(exchange, side, number), &side->partition,
                     as_poison ? &poison : &data);
}

void partitioned_fill_sent(const struct partitioned_instance *exchange, int number, bool as_poison)
{
    fill(exchange, &exchange->out, number, as_poison);
}

static void fill_buffers(const void *self)
{
    const struct partitioned_instance *exchange = self;
    for (int number = 0; number < partitioned_total(exchange); number++) {
        fill(exchange, &exchange->out, number, false);
        fill(exchange, &exchange->in, number, true);
    }
}

void partitioned_prepare(void *self, struct vmb_round round)
{
    struct partitioned_instance *exchange = self;
    exchange->round = round;
    exchange->has_overwritten_sent = false;
    vmb_shuffle_waits(exchange->order, partitioned_total(exchange), round,
                      exchange->context->comm->rank, 0);
    vmb_fill_together(exchange->context->workspace, fill_buffers, exchange);
}

static bool check(const struct partitioned_instance *exchange, const struct partitioned_side *side,
                  int number, const char *when)
{
    const bool is_sent = side == &exchange->out;
    const struct vmb_pattern data = data_of(exchange, side, number), poison = vmb_poison_for(data);
    char what[128];
    snprintf(what, sizeof what, "partition %d %s rank %d%s", number % exchange->partitions,
             is_sent ? "of the send buffer for" : "from",
             partitioned_peer(exchange, number / exchange->partitions), when);
    vmb_activity_progress();
    return vmb_check_message(region_of(exchange, side, number), &side->partition,
                             is_sent && exchange->has_overwritten_sent ? &poison : &data,
                             is_sent ? NULL : &poison, what, exchange->context->verdict);
}

void partitioned_check_received(const struct partitioned_instance *exchange, int number,
                                const char *when)
{
    struct vmb_verdict *verdict = exchange->context->verdict;
    if (verdict->outcome != VMB_FAILED && !check(exchange, &exchange->in, number, when))
        verdict->mismatch.round = exchange->round.number;
}

static bool check_buffers(const void *self)
{
    const struct partitioned_instance *exchange = self;
    struct vmb_verdict *verdict = exchange->context->verdict;
    bool is_right = true;
    for (int number = 0; is_right && number < partitioned_total(exchange); number++)
        is_right = check(exchange, &exchange->in, number, "") &&
                   check(exchange, &exchange->out, number, "");
    for (int i = 0; is_right && i < exchange->peers; i++)
        is_right = vmb_check_guards(&exchange->in.buffer[i], "receive buffer", verdict) &&
                   vmb_check_guards(&exchange->out.buffer[i], "send buffer", verdict);
    return is_right;
}

void partitioned_verify(void *self)
{
    const struct partitioned_instance *exchange = self;
    struct vmb_verdict *verdict = exchange->context->verdict;
    if (verdict->outcome == VMB_FAILED)
        return;
    verdict->checked_calls += (uint64_t)exchange->peers;
    if (!vmb_check_together(exchange->context->workspace, verdict, check_buffers, exchange))
        verdict->mismatch.round = exchange->round.number;
}
