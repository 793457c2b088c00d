#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Gather, Igather, a->send.buffer, a->count, a->type, a->receive.buffer,
                    a->count, a->type, a->root, a->comm);
}

VMB_THREE_FORMS(gather, "Gather", "Gather", "Non-blocking Gather", VMB_ROOT_RECEIVES | VMB_IN_PLACE,
                .call = call);
