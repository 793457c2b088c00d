#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Allreduce, Iallreduce, a->send.buffer, a->receive.buffer, a->count, a->type,
                    a->op, a->comm);
}

VMB_THREE_FORMS(allreduce, "Allreduce", "Allreduce", "Non-blocking Allreduce",
                VMB_REDUCES | VMB_IN_PLACE, .call = call, .bus_factor = vmb_allreduce_bus_factor);
