#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Allreduce, Iallreduce, a->send.buffer, a->receive.buffer, a->count, a->type,
                    a->op, a->comm);
}

#define TRAITS (VMB_REDUCES | VMB_IN_PLACE | VMB_USER_OP_ONLY)

static const struct vmb_collective collective = {
    .traits = TRAITS, .call = call, .bus_factor = vmb_allreduce_bus_factor};

VMB_FORM(osu_allreduce_user_op, allreduce, "Allreduce", "Allreduce User Op", TRAITS);
VMB_FORM(osu_iallreduce_user_op, allreduce, "Iallreduce", "Non-blocking Allreduce User Op",
         TRAITS | VMB_IS_NONBLOCKING);
