#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Bcast, Ibcast, a->is_root ? a->send.buffer : a->receive.buffer, a->count,
                    a->type, a->root, a->comm);
}

VMB_THREE_FORMS(bcast, "Bcast", "Broadcast", "Non-Blocking Broadcast", VMB_ROOT_SENDS,
                .call = call);
