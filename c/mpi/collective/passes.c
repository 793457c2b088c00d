/* The passes that make the plain call. */
#include "base/sizes.h"
#include "instance.h"

static bool checks_data(const struct collective_instance *call)
{
    return call->context->settings->check.enabled && !(call->traits & VMB_NO_DATA);
}

void collective_prepare(void *self, struct vmb_round round)
{
    struct collective_instance *call = self;
    call->round = round;
    call->has_overwritten_inputs = false;
    call->calls += !call->is_builtin;
    if (vmb_root_rotates(call->context->item))
        collective_aim(call, (int)((round.number + (uint64_t)call->context->member) %
                                   (uint64_t)call->place.ranks));
    if (checks_data(call))
        vmb_contents_prepare(call);
}

void collective_run(void *self, uint64_t iterations)
{
    struct collective_instance *call = self;
    /* The tests in the two halves would show beside an 8-byte call in shared memory. */
    if (call->is_one_step && iterations == 1) {
        call->collective->call(&call->arguments);
        return;
    }
    for (; iterations > 0; iterations--) {
        collective_start(call);
        collective_finish(call);
    }
}

void collective_verify(void *self)
{
    if (checks_data(self))
        vmb_contents_check(self);
}

const struct vmb_pass *collective_single_calls(const struct collective_instance *call)
{
    static const struct vmb_pass with_data = {.clock = VMB_TIME_EACH_CALL,
                                              .prepare = collective_prepare,
                                              .run = collective_run,
                                              .verify = collective_verify};
    static const struct vmb_pass barriers = {
        .clock = VMB_TIME_EACH_CALL, .run = collective_run, .runs_back_to_back = true};
    return call->traits & VMB_NO_DATA ? &barriers : &with_data;
}

/* The timed calls may have been too few to meet every root, every class of data and every rank. */
static uint64_t count_missing_rounds(void *self, const struct vmb_passes *earlier)
{
    const struct collective_instance *call = self;
    const struct vmb_case *item = call->context->item;
    const uint64_t turns = vmb_min((uint64_t)call->place.ranks, VMB_MOST_TURNS);
    uint64_t rounds = vmb_root_rotates(item) ? turns : 0;
    (void)earlier;
    if (collective_has_predefined_operands(call))
        rounds = vmb_max(rounds, vmb_rounds_for_reduction(collective_reduction(call)));
    else if (call->traits & VMB_REDUCES)
        rounds = vmb_max(rounds, vmb_user_op_rounds(call->element.op,
                                                    collective_reduction(call).count, (int)turns));
    else
        rounds = vmb_max(rounds, vmb_rounds_for_copy(item->type, item->count));
    return rounds - vmb_min(rounds, call->calls);
}

const struct vmb_pass collective_more_rounds_pass = {.enter = count_missing_rounds,
                                                     .prepare = collective_prepare,
                                                     .run = collective_run,
                                                     .verify = collective_verify};

/* Inputs in place have become results, which must be checked first. */
static void overwrite_and_verify(void *self)
{
    struct collective_instance *call = self;
    if (!call->arrangement.sends_in_place)
        vmb_contents_overwrite_inputs(call);
    vmb_contents_check(call);
    if (call->arrangement.sends_in_place)
        vmb_contents_overwrite_inputs(call);
}

const struct vmb_pass collective_reuse_pass = {
    .prepare = collective_prepare, .run = collective_run, .verify = overwrite_and_verify};

const struct vmb_pass collective_flat_pass = {.is_flat = true,
                                              .prepare = collective_prepare,
                                              .run = collective_run,
                                              .verify = collective_verify};

uint64_t collective_switch_to_builtin(void *self, const struct vmb_passes *earlier)
{
    struct collective_instance *call = self;
    (void)earlier;
    call->is_builtin = true;
    call->arguments.op = MPI_SUM;
    if (call->arguments.form == VMB_PERSISTENT) {
        MPI_Request_free(&call->request);
        call->collective->call(&call->arguments);
    }
    return 1;
}

const struct vmb_pass collective_builtin_pass = {.clock = VMB_TIME_EACH_CALL,
                                                 .enter = collective_switch_to_builtin,
                                                 .prepare = collective_prepare,
                                                 .run = collective_run,
                                                 .verify = collective_verify};
