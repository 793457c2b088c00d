#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Alltoallw, Ialltoallw, a->send.buffer, a->send.counts, a->send.displacements,
                    a->send.types, a->receive.buffer, a->receive.counts, a->receive.displacements,
                    a->receive.types, a->comm);
}

VMB_THREE_FORMS(alltoallw, "Alltoallw", "All-to-Allw Personalized Exchange",
                "Non-blocking All-to-Allw Personalized Exchange",
                VMB_PERSONAL | VMB_IN_PLACE | VMB_PEER_COUNTS | VMB_PEER_TYPES, .call = call);
