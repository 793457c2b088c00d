#include "instance.h"

#include "base/heap.h"
#include "config.h"

#include <stdlib.h>

enum buffer_kind {
    OUT,
    IN
};

static int window_of(const struct vmb_case *item)
{
    return vmb_case_has(item, &pt2pt_window_dimension)
               ? (int)vmb_case_get(item, &pt2pt_window_dimension)
               : 1;
}

static struct pt2pt_messages messages_of(int slots, bool buffer_per_slot)
{
    return (struct pt2pt_messages){.slots = slots,
                                   .buffer_count = buffer_per_slot ? slots : slots > 0};
}

/* Everything but memory and the message. */
static struct pt2pt_instance outline(const struct pt2pt_settings *settings,
                                     const struct vmb_context *context)
{
    const int rank = context->comm->rank, second_half = (context->comm->ranks + 1) / 2;
    const int pairs = (int)vmb_case_get(context->item, &pt2pt_pairs_dimension);
    struct pt2pt_instance pair = {.context = context,
                                  .operation = context->program->definition,
                                  .comm = context->comm->tested,
                                  .peer = MPI_PROC_NULL,
                                  .leads = rank < pairs,
                                  .is_persistent = context->program->features & PT2PT_IS_PERSISTENT,
                                  .prints_rate = settings->prints_rate};
    if (!pair.leads && (rank < second_half || rank >= second_half + pairs))
        return pair;
    const int window = window_of(context->item);
    const bool both_ways = !pair.operation->is_one_way;
    const bool buffer_per_slot = settings->buffer_per_slot || context->settings->check.enabled;
    pair.peer = pair.leads ? rank + second_half : rank - second_half;
    pair.out = messages_of(both_ways || pair.leads ? window : 0, buffer_per_slot);
    pair.in = messages_of(both_ways || !pair.leads ? window : 0, buffer_per_slot);
    return pair;
}

struct vmb_needs pt2pt_needs(const void *self, const struct vmb_context *context)
{
    const struct pt2pt_instance pair = outline(self, context);
    const uint64_t slots = (uint64_t)pair.out.slots + (uint64_t)pair.in.slots;
    return (struct vmb_needs){
        .buffers = {[OUT] = {context->item->size, (uint64_t)pair.out.buffer_count},
                    [IN] = {context->item->size, (uint64_t)pair.in.buffer_count}},
        .other_bytes = slots * (sizeof(MPI_Request) + sizeof(MPI_Status))};
}

static void equip(struct pt2pt_messages *messages, struct vmb_buffer *buffers, uint64_t bytes)
{
    messages->buffer = buffers;
    messages->request = vmb_allocate((size_t)messages->slots, sizeof *messages->request);
    messages->status = vmb_allocate((size_t)messages->slots, sizeof *messages->status);
    for (int i = 0; i < messages->buffer_count; i++)
        vmb_buffer_use(&buffers[i], bytes);
}

/* A rank that checks makes no progress for its peer, who may still be timing. */
static void wait_for_peer(void *self, struct vmb_span span)
{
    const struct pt2pt_instance *pair = self;
    (void)span;
    vmb_comm_barrier(pair->context->comm);
}

static void report(void *self, const struct vmb_timing *timings, struct vmb_result *result)
{
    const struct pt2pt_instance *pair = self;
    const struct vmb_case *item = pair->context->item;
    const unsigned features = pair->context->program->features;
    result->timing = timings[0];
    result->payload = pair->message.payload;
    if (!(features & VMB_HAS_WINDOW)) {
        result->operations_per_iteration = 2;
        return;
    }
    const double ways = pair->operation->is_one_way ? 1 : 2;
    const double messages =
        ways * (double)vmb_case_get(item, &pt2pt_pairs_dimension) * window_of(item);
    const double rate = messages / result->timing.seconds;
    result->bytes_per_iteration = messages * (double)pair->message.payload;
    vmb_record_real(&result->fields, "messages_per_s", rate);
    if (!(features & PT2PT_HAS_RATE))
        return;
    vmb_row_key(&result->columns, "# Size", item->size);
    vmb_row_figure(&result->columns, "MB/s", vmb_figure(result, result->timing.seconds));
    if (pair->prints_rate)
        vmb_row_figure(&result->columns, "Messages/s", rate);
}

static void destroy(void *self)
{
    struct pt2pt_instance *pair = self;
    if (pair->is_persistent && pair->out.request)
        pt2pt_free_requests(pair);
    free(pair->out.request);
    free(pair->out.status);
    free(pair->in.request);
    free(pair->in.status);
    vmb_message_close(&pair->message);
}

void pt2pt_create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    static const struct vmb_pass unchecked = {
        .clock = VMB_TIME_BATCHES, .prepare = pt2pt_prepare, .run = pt2pt_run};
    static const struct vmb_pass checked = {.clock = VMB_TIME_EACH_CALL,
                                            .prepare = pt2pt_prepare,
                                            .run = pt2pt_run,
                                            .complete = wait_for_peer,
                                            .verify = pt2pt_verify};
    const struct vmb_case *item = context->item;
    struct pt2pt_instance *pair = vmb_allocate(1, sizeof *pair);
    *pair = outline(self, context);
    *instance = (struct vmb_instance){
        .self = pair,
        .pass = {context->settings->check.enabled ? &checked : &unchecked},
        .timing_ranks = (int)vmb_case_get(item, &pt2pt_pairs_dimension),
        .skipped =
            vmb_message_open(&pair->message, &context->settings->derived, item->type, item->count),
        .report = report,
        .destroy = destroy};
    if (instance->skipped)
        return;
#ifndef HAVE_MPI_PUT_C
    vmb_message_fit_int(&pair->message);
#endif
    equip(&pair->out, context->buffers[OUT], pair->message.span);
    equip(&pair->in, context->buffers[IN], pair->message.span);
    if (!pair->is_persistent)
        return;
    pt2pt_prepare(pair,
                  (struct vmb_round){.seed = context->settings->seed}); /* touches the pages */
    pt2pt_create_requests(pair);
}
