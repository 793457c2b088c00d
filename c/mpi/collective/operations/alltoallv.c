#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Alltoallv, Ialltoallv, a->send.buffer, a->send.counts, a->send.displacements,
                    a->type, a->receive.buffer, a->receive.counts, a->receive.displacements,
                    a->type, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Alltoallv",
    .stem = "All-to-Allv Personalized Exchange",
    .traits = VMB_PERSONAL | VMB_IN_PLACE | VMB_PEER_COUNTS,
    .call = call,
};
