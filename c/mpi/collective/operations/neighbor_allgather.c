#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Neighbor_allgather, Ineighbor_allgather, a->send.buffer, a->count, a->type,
                    a->receive.buffer, a->count, a->type, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Neighbor_allgather",
    .stem = "Neighborhood Allgather",
    .traits = VMB_NEIGHBORS,
    .call = call,
};
