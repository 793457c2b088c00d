#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL_FORMS(a, Barrier, Ibarrier, Barrier_init, a->comm);
}

const struct vmb_collective vmb_collective = {
    .function = "Barrier",
    .traits = VMB_NO_DATA,
    .call = call,
};
