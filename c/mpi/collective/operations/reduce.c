#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Reduce, Ireduce, a->send.buffer, a->receive.buffer, a->count, a->type, a->op,
                    a->root, a->comm);
}

VMB_THREE_FORMS(reduce, "Reduce", "Reduce", "Non-blocking Reduce",
                VMB_REDUCES | VMB_ROOT_RECEIVES | VMB_IN_PLACE, .call = call);
