#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Scatter, Iscatter, a->send.buffer, a->count, a->type, a->receive.buffer,
                    a->count, a->type, a->root, a->comm);
}

VMB_THREE_FORMS(scatter, "Scatter", "Scatter", "Non-blocking Scatter",
                VMB_ROOT_SENDS | VMB_PERSONAL | VMB_IN_PLACE, .call = call);
