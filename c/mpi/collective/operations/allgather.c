#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Allgather, Iallgather, a->send.buffer, a->count, a->type, a->receive.buffer,
                    a->count, a->type, a->comm);
}

VMB_THREE_FORMS(allgather, "Allgather", "Allgather", "Non-blocking Allgather", VMB_IN_PLACE,
                .call = call);
