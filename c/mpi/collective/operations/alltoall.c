#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Alltoall, Ialltoall, a->send.buffer, a->count, a->type, a->receive.buffer,
                    a->count, a->type, a->comm);
}

VMB_THREE_FORMS(alltoall, "Alltoall", "All-to-All Personalized Exchange", "Non-blocking All-to-All",
                VMB_PERSONAL | VMB_IN_PLACE, .call = call);
