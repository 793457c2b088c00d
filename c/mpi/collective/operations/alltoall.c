#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Alltoall, Ialltoall, a->send.buffer, a->count, a->type, a->receive.buffer,
                    a->count, a->type, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Alltoall",
    .stem = "All-to-All Personalized Exchange",
    .nonblocking_stem = "Non-blocking All-to-All",
    .traits = VMB_PERSONAL | VMB_IN_PLACE,
    .call = call,
};
