/* Calls that follow one another with nothing between them, and the clock read for each batch. */
#include "instance.h"

/* In place, each call works on the result of the one before, so no result can be foreseen. */
static bool checks_batches(const struct collective_instance *call)
{
    return call->context->settings->check.enabled && !(call->traits & VMB_NO_DATA) &&
           !vmb_case_get(call->context->item, &vmb_in_place_dimension);
}

static void prepare(void *self, struct vmb_round round)
{
    struct collective_instance *call = self;
    call->round = round;
    call->has_overwritten_inputs = false;
    if (checks_batches(call))
        vmb_contents_prepare(call);
    else
        vmb_contents_fill_once(call);
}

static void run(void *self, uint64_t iterations)
{
    struct collective_instance *call = self;
    call->calls_back_to_back += call->is_builtin ? 0 : iterations;
    collective_run(call, iterations);
}

static void verify(void *self)
{
    if (checks_batches(self))
        vmb_contents_check(self);
}

const struct vmb_pass collective_back_to_back_pass = {
    .clock = VMB_TIME_BATCHES, .prepare = prepare, .run = run, .verify = verify};

const struct vmb_pass collective_builtin_back_to_back_pass = {.clock = VMB_TIME_BATCHES,
                                                              .enter = collective_switch_to_builtin,
                                                              .prepare = prepare,
                                                              .run = run,
                                                              .verify = verify};
