#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Gatherv, Igatherv, a->send.buffer, a->send.count, a->type, a->receive.buffer,
                    a->receive.counts, a->receive.displacements, a->type, a->root, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Gatherv",
    .traits = VMB_ROOT_RECEIVES | VMB_IN_PLACE | VMB_PEER_COUNTS,
    .call = call,
};
