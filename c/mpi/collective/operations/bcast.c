#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Bcast, Ibcast, a->is_root ? a->send.buffer : a->receive.buffer, a->count,
                    a->type, a->root, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Bcast",
    .stem = "Broadcast",
    .nonblocking_stem = "Non-Blocking Broadcast",
    .traits = VMB_ROOT_SENDS,
    .call = call,
};
