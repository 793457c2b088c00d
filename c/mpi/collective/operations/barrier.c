#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL_FORMS(a, Barrier, Ibarrier, Barrier_init, a->comm);
}

VMB_THREE_FORMS(barrier, "Barrier", "Barrier", "Non-blocking Barrier", VMB_NO_DATA, .call = call);
