#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Neighbor_alltoallv, Ineighbor_alltoallv, a->send.buffer, a->send.counts,
                    a->send.displacements, a->type, a->receive.buffer, a->receive.counts,
                    a->receive.displacements, a->type, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Neighbor_alltoallv",
    .stem = "Neighborhood All-to-Allv",
    .nonblocking_stem = "Non-blocking Neighborhood Alltoallv",
    .traits = VMB_NEIGHBORS | VMB_PERSONAL | VMB_PEER_COUNTS,
    .call = call,
};
