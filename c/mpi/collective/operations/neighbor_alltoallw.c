#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Neighbor_alltoallw, Ineighbor_alltoallw, a->send.buffer, a->send.counts,
                    a->send.offsets, a->send.types, a->receive.buffer, a->receive.counts,
                    a->receive.offsets, a->receive.types, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Neighbor_alltoallw",
    .stem = "All-to-Allw Personalized Exchange",
    .nonblocking_stem = "Non-blocking Neighborhood Alltoallw",
    .traits = VMB_NEIGHBORS | VMB_PERSONAL | VMB_PEER_COUNTS | VMB_PEER_TYPES,
    .call = call,
};
