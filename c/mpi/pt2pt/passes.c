/* The passes of plain iterations, and which passes a program makes. */
#include "instance.h"

/* A rank that checks makes no progress for its peer, who may still be timing. */
static void wait_for_peer(void *self)
{
    const struct pt2pt_instance *pair = self;
    vmb_comm_barrier(pair->context->comm);
}

static void wait_after_call(void *self, struct vmb_span span)
{
    (void)span;
    wait_for_peer(self);
}

/* The checked rounds before this had a buffer for each slot, which costs bandwidth. */
static uint64_t take_buffers_as_asked(void *self, const struct vmb_passes *earlier)
{
    struct pt2pt_instance *pair = self;
    (void)earlier;
    if (pair->times_buffer_per_slot)
        return 1;
    pt2pt_free_requests(pair);
    pair->out.buffer_count = pair->out.slots > 0;
    pair->in.buffer_count = pair->in.slots > 0;
    pt2pt_create_requests(pair);
    return 1;
}

static const struct vmb_pass unchecked_batches = {
    .clock = VMB_TIME_BATCHES, .prepare = pt2pt_prepare, .run = pt2pt_run};

static const struct vmb_pass unchecked_calls = {.clock = VMB_TIME_EACH_CALL, .run = pt2pt_run};

static const struct vmb_pass checked_batches = {.clock = VMB_TIME_BATCHES,
                                                .enter = take_buffers_as_asked,
                                                .prepare = pt2pt_prepare,
                                                .run = pt2pt_run,
                                                .end = wait_for_peer,
                                                .verify = pt2pt_verify};

/* Timed even where it gives no figure, so that -i, -x and --time-limit set its length. */
static const struct vmb_pass each_message = {.clock = VMB_TIME_EACH_CALL,
                                             .prepare = pt2pt_prepare,
                                             .run = pt2pt_run,
                                             .complete = wait_after_call,
                                             .verify = pt2pt_verify};

static const struct vmb_pass flat = {
    .is_flat = true, .prepare = pt2pt_prepare, .run = pt2pt_run, .verify = pt2pt_verify};

static const struct vmb_pass unchecked_threads = {
    .clock = VMB_TIME_BATCHES, .prepare = pt2pt_prepare, .run_thread = pt2pt_run_thread};

static const struct vmb_pass each_message_of_threads = {.clock = VMB_TIME_EACH_CALL,
                                                        .prepare = pt2pt_prepare,
                                                        .run_thread = pt2pt_run_thread,
                                                        .complete = wait_after_call,
                                                        .verify = pt2pt_verify};

void pt2pt_choose_passes(const struct pt2pt_instance *pair, struct vmb_instance *instance)
{
    const unsigned features = pair->context->program->features;
    if (!pair->context->settings->check.enabled) {
        vmb_add_pass(instance, features & PT2PT_HAS_THREADS ? &unchecked_threads
                               : features & PT2PT_FORKS     ? &unchecked_calls
                                                            : &unchecked_batches);
        return;
    }
    vmb_add_pass(instance, features & PT2PT_HAS_THREADS ? &each_message_of_threads : &each_message);
    vmb_add_pass(instance, &pt2pt_reuse_pass);
    vmb_add_pass(instance, &flat);
    if (!pair->fan && !pair->operation->is_other_library)
        vmb_add_pass(instance, &pt2pt_matching_pass);
    if (pair->has_window)
        vmb_add_pass(instance, &checked_batches);
}
