#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Allreduce, Iallreduce, a->send.buffer, a->receive.buffer, a->count, a->type,
                    a->op, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Allreduce",
    .name = "allreduce_user_op",
    .stem = "Allreduce User Op",
    .traits = VMB_REDUCES | VMB_IN_PLACE | VMB_USER_OP_ONLY,
    .call = call,
    .bus_factor = vmb_allreduce_bus_factor,
};
