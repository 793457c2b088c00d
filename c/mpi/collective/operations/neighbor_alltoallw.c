#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Neighbor_alltoallw, Ineighbor_alltoallw, a->send.buffer, a->send.counts,
                    a->send.offsets, a->send.types, a->receive.buffer, a->receive.counts,
                    a->receive.offsets, a->receive.types, a->comm);
}

VMB_TWO_FORMS(neighbor_alltoallw, "Neighbor_alltoallw", "All-to-Allw Personalized Exchange",
              "Non-blocking Neighborhood Alltoallw",
              VMB_NEIGHBORS | VMB_PERSONAL | VMB_PEER_COUNTS | VMB_PEER_TYPES, .call = call);
