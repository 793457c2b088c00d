#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Alltoallw, Ialltoallw, a->send.buffer, a->send.counts, a->send.displacements,
                    a->send.types, a->receive.buffer, a->receive.counts, a->receive.displacements,
                    a->receive.types, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Alltoallw",
    .stem = "All-to-Allw Personalized Exchange",
    .traits = VMB_PERSONAL | VMB_IN_PLACE | VMB_PEER_COUNTS | VMB_PEER_TYPES,
    .call = call,
};
