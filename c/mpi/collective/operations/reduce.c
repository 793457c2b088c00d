#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Reduce, Ireduce, a->send.buffer, a->receive.buffer, a->count, a->type, a->op,
                    a->root, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Reduce",
    .traits = VMB_REDUCES | VMB_ROOT_RECEIVES | VMB_IN_PLACE,
    .call = call,
};
