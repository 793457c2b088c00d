#include "rounds.h"

#include "check/region.h"
#include "margins.h"
#include "messages.h"
#include "requests.h"
#include "synchronize.h"
#include "threads.h"
#include "window.h"

static struct rma_contents contents_for(const struct rma_instance *rma, int target, int thread)
{
    struct rma_round round = rma->round;
    struct rma_contents contents = {.is_fetch_known = true, .is_after_known = true};
    round.data.seed = vmb_mix(round.data.seed) + (uint64_t)target; /* each way has its own data */
    round.origin = (round.origin + thread) % round.origins;
    rma->operation->contents(&round, &contents);
    if (rma->operation->may_not_overlap && rma->transfer.sync == RMA_FLUSH_LOCAL && round.calls > 1)
        contents.is_after_known = false;
    return contents;
}

struct rma_contents rma_contents_of(const struct rma_instance *rma, int target)
{
    return contents_for(rma, target, 0);
}

/* The window or one thread's part of a buffer, and what it holds before a round or must after it.
 */
struct content {
    const struct rma_instance *rma;
    const struct vmb_buffer *buffer;
    int thread;
    const struct vmb_pattern *data;  /* NULL if only the guards can be checked */
    const struct vmb_pattern *holes; /* NULL if `data` covers them too */
    const char *what;
};

static uint64_t messages_in(const struct content *content)
{
    const struct rma_instance *rma = content->rma;
    return content->buffer == &rma->transfer.exposed ? rma->places : rma->transfer.slots;
}

static struct vmb_region message_region(const struct content *content, uint64_t slot)
{
    return rma_region_of(content->rma, content->buffer,
                         (uint64_t)content->thread * messages_in(content) + slot);
}

static struct vmb_region whole_region(const struct content *content)
{
    struct vmb_region all = message_region(content, 0);
    all.count *= messages_in(content);
    return all;
}

static bool has_margins(const struct rma_instance *rma)
{
    return rma->settings->is_displaced && rma->context->settings->check.enabled;
}

static bool has_guards(const struct content *content)
{
    const struct rma_instance *rma = content->rma;
    return rma->context->settings->check.enabled &&
           !(content->buffer == &rma->transfer.exposed && has_margins(rma));
}

static void fill_content(const void *context)
{
    const struct content *content = context;
    const struct vmb_message *message = rma_message_in(content->rma, content->buffer);
    if (has_guards(content))
        vmb_fill_guards(content->buffer);
    if (!message->is_laid_out) {
        vmb_fill(whole_region(content), content->data);
        return;
    }
    for (uint64_t slot = 0; slot < messages_in(content); slot++)
        vmb_fill_message(message_region(content, slot), message, content->data);
}

static void fill(const struct rma_instance *rma, const struct vmb_buffer *buffer, int thread,
                 const struct vmb_pattern *pattern)
{
    if (buffer->data)
        vmb_fill_together(buffer->workspace, fill_content,
                          &(struct content){rma, buffer, thread, .data = pattern});
}

void rma_fill_buffers(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    for (int thread = 0; transfer->is_origin && thread < rma->threads; thread++) {
        const struct rma_contents contents = contents_for(rma, transfer->target, thread);
        const struct vmb_pattern poison = vmb_poison_for(contents.before);
        fill(rma, &transfer->sent, thread, &contents.sent);
        fill(rma, &transfer->compare, thread, &contents.compare);
        fill(rma, &transfer->fetched, thread, &poison);
    }
    if (transfer->is_origin && rma->settings->requests)
        rma_shuffle_requests(rma);
    if (transfer->is_target) {
        const struct rma_contents contents = rma_contents_of(rma, transfer->rank);
        rma_begin_local_access(transfer);
        fill(rma, &transfer->exposed, 0, &contents.before);
        if (has_margins(rma))
            rma_fill_margins(rma);
        rma_end_local_access(transfer);
    }
}

void rma_prepare(struct rma_instance *rma, struct vmb_round data, uint64_t most_calls)
{
    rma->round = (struct rma_round){.item = rma->context->item,
                                    .data = data,
                                    .origins = rma->origins,
                                    .origin = rma->transfer.rank * rma->threads % rma->origins,
                                    .most_calls = most_calls};
    rma_fill_buffers(rma);
}

static void check_data(const struct content *content, struct vmb_verdict *verdict)
{
    const struct vmb_message *message = rma_message_in(content->rma, content->buffer);
    const struct vmb_pattern *data = content->data;
    if (!message->is_laid_out && !(content->holes && message->layout)) {
        vmb_check(whole_region(content), data, content->what, verdict);
        return;
    }
    for (uint64_t slot = 0; slot < messages_in(content); slot++)
        vmb_check_message(message_region(content, slot), message, data, content->holes,
                          content->what, verdict);
}

static bool check_content(const void *context)
{
    const struct content *content = context;
    struct vmb_verdict *verdict = content->rma->context->verdict;
    if (content->data)
        check_data(content, verdict);
    return !has_guards(content) || vmb_check_guards(content->buffer, content->what, verdict);
}

static void check(struct content content)
{
    if (content.buffer->data)
        vmb_check_together(content.buffer->workspace, content.rma->context->verdict, check_content,
                           &content);
}

static void overwrite(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                      uint64_t slot, const struct vmb_pattern *pattern)
{
    const struct vmb_message *message = rma_message_in(rma, buffer);
    const struct vmb_pattern poison = vmb_poison_for(*pattern);
    if (buffer->data && message->is_laid_out)
        vmb_fill_message(rma_region_of(rma, buffer, slot), message, &poison);
    else if (buffer->data)
        vmb_overwrite(rma_region_of(rma, buffer, slot), pattern);
}

static void overwrite_inputs(const struct rma_instance *rma, int thread)
{
    const struct rma_transfer *transfer = &rma->transfer;
    const struct rma_contents contents = contents_for(rma, transfer->target, thread);
    const uint64_t first = (uint64_t)thread * transfer->slots;
    /* The last goes first: it is the likeliest to be still on its way. */
    for (uint64_t slot = first + transfer->slots; slot > first; slot--) {
        overwrite(rma, &transfer->sent, slot - 1, &contents.sent);
        overwrite(rma, &transfer->compare, slot - 1, &contents.compare);
    }
}

static void verify_thread(const struct rma_instance *rma, int thread, bool has_inputs)
{
    const struct rma_transfer *transfer = &rma->transfer;
    const struct rma_contents contents = contents_for(rma, transfer->target, thread);
    const struct vmb_pattern poison = vmb_poison_for(contents.before);
    const struct vmb_pattern *fetched = contents.is_fetch_known ? &contents.fetched : NULL;
    struct vmb_verdict *verdict = rma->context->verdict;
    const enum vmb_outcome earlier = verdict->outcome;
    check((struct content){rma, &transfer->fetched, thread, fetched, &poison, "fetched data"});
    rma_note_fetched(verdict, earlier);
    check((struct content){rma, &transfer->sent, thread, has_inputs ? &contents.sent : NULL,
                           .what = "origin buffer"});
    check((struct content){rma, &transfer->compare, thread, has_inputs ? &contents.compare : NULL,
                           .what = "compare buffer"});
    if (rma->threads > 1 && verdict->outcome > earlier && verdict->outcome >= VMB_WARNING)
        vmb_mismatch_add(&verdict->mismatch, ", thread %d", thread);
}

void rma_verify_origin(const struct rma_instance *rma, bool overwrites_inputs)
{
    for (int thread = 0; overwrites_inputs && thread < rma->threads; thread++) {
        if (rma_acts(rma, thread))
            overwrite_inputs(rma, thread);
    }
    for (int thread = 0; thread < rma->threads; thread++) {
        if (rma_acts(rma, thread))
            verify_thread(rma, thread, !overwrites_inputs);
    }
}

void rma_verify_request(const struct rma_instance *rma, uint64_t slot, bool overwrites_inputs)
{
    const struct rma_transfer *transfer = &rma->transfer;
    const struct rma_contents contents = rma_contents_of(rma, transfer->target);
    const struct vmb_pattern poison = vmb_poison_for(contents.before);
    if (overwrites_inputs)
        overwrite(rma, &transfer->sent, slot, &contents.sent);
    if (!transfer->fetched.data || !contents.is_fetch_known)
        return;
    struct vmb_verdict *verdict = rma->context->verdict;
    const enum vmb_outcome earlier = verdict->outcome;
    vmb_check_message(rma_region_of(rma, &transfer->fetched, slot), &transfer->at_origin,
                      &contents.fetched, &poison, "fetched data after MPI_Wait", verdict);
    rma_note_fetched(verdict, earlier);
}

void rma_verify_target(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    if (!transfer->is_target)
        return;
    const struct rma_contents contents = rma_contents_of(rma, transfer->rank);
    const struct vmb_pattern *after = contents.is_after_known ? &contents.after : NULL;
    rma_begin_local_access(transfer);
    check((struct content){rma, &transfer->exposed, 0, after, &contents.before,
                           rma->round.calls ? "target window after the loop" : "target window"});
    if (has_margins(rma))
        rma_check_margins(rma);
    rma_end_local_access(transfer);
}

void rma_verify(const struct rma_instance *rma)
{
    vmb_comm_barrier(rma->context->comm);
    rma_verify_origin(rma, false);
    rma_verify_target(rma);
}

void rma_blame(const struct rma_instance *rma, enum vmb_outcome earlier, const char *call)
{
    struct vmb_verdict *verdict = rma->context->verdict;
    if (verdict->outcome > earlier && verdict->outcome >= VMB_WARNING)
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, "%s", call);
}

void rma_count_checked_calls(const struct rma_instance *rma)
{
    const struct rma_contents contents = rma_contents_of(rma, rma->transfer.target);
    const bool fetches = rma->operation->fetches;
    if (!contents.is_after_known || (fetches && !contents.is_fetch_known))
        return;
    /* Only in a tally does each call leave a mark of its own, and only the last fetch is kept. */
    const bool shows_each = contents.after.kind == VMB_PATTERN_TALLY && !fetches;
    const uint64_t iterations = shows_each ? rma->round.calls - rma->round.checked_calls : 1;
    for (int thread = 0; thread < rma->threads; thread++)
        rma->context->verdict->checked_calls +=
            rma_acts(rma, thread) * iterations * rma->transfer.slots;
}
