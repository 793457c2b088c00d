#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Neighbor_alltoall, Ineighbor_alltoall, a->send.buffer, a->count, a->type,
                    a->receive.buffer, a->count, a->type, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Neighbor_alltoall",
    .stem = "Neighborhood Alltoall",
    .traits = VMB_NEIGHBORS | VMB_PERSONAL,
    .call = call,
};
