#include "collective.h"

static int call(const struct vmb_arguments *a)
{
    return VMB_CALL(a, Reduce_scatter_block, Ireduce_scatter_block, a->send.buffer,
                    a->receive.buffer, a->receive.count, a->type, a->op, a->comm);
}

static struct vmb_share share(const struct vmb_place *place)
{
    const uint64_t count = place->count / (uint64_t)place->ranks;
    return (struct vmb_share){count * (uint64_t)place->rank, count, place->ranks};
}

VMB_THREE_FORMS(reduce_scatter_block, "Reduce_scatter_block", "Reduce_scatter_block",
                "Non-blocking Reduce_scatter_block", VMB_REDUCES | VMB_PERSONAL | VMB_IN_PLACE,
                .call = call, .share = share, .bus_factor = vmb_others_fraction);
