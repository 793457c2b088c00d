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
    call->calls += !call->is_builtin;
    if (vmb_root_rotates(call->context->item))
        collective_aim(call, (int)(round.number % (uint64_t)call->place.ranks));
    if (checks_data(call))
        vmb_contents_prepare(call);
}

static void run(void *self, uint64_t iterations)
{
    for (; iterations > 0; iterations--) {
        collective_start(self);
        collective_finish(self);
    }
}

void collective_verify(void *self)
{
    if (checks_data(self))
        vmb_contents_check(self);
}

const struct vmb_pass collective_bare_pass = {.clock = VMB_TIME_EACH_CALL,
                                              .prepare = collective_prepare,
                                              .run = run,
                                              .verify = collective_verify};

const struct vmb_pass collective_barrier_pass = {
    .clock = VMB_TIME_EACH_CALL, .run = run, .runs_back_to_back = true};

/* The timed calls may have been too few to meet every root, and every pair of edge values. */
static uint64_t count_missing_rounds(void *self, const struct vmb_timing *earlier)
{
    const struct collective_instance *call = self;
    const struct vmb_context *context = call->context;
    uint64_t rounds = vmb_root_rotates(context->item) ? (uint64_t)context->comm->ranks : 0;
    (void)earlier;
    if (context->item->op != VMB_OP_NONE) {
        uint64_t count = call->message.count;
        if (call->traits & VMB_PERSONAL)
            count = (uint64_t)vmb_comm_sum(context->comm,
                                           (int64_t)call->arrangement.receive.block[0].count);
        rounds = vmb_max(rounds, count ? vmb_rounds_for_edges(count) : 0);
    }
    return rounds - vmb_min(rounds, call->calls);
}

const struct vmb_pass collective_more_rounds_pass = {.enter = count_missing_rounds,
                                                     .prepare = collective_prepare,
                                                     .run = run,
                                                     .verify = collective_verify};

static uint64_t switch_to_builtin(void *self, const struct vmb_timing *earlier)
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
                                                 .enter = switch_to_builtin,
                                                 .prepare = collective_prepare,
                                                 .run = run,
                                                 .verify = collective_verify};
