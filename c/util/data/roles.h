/* Which ranks give what to a reduction. Two lead with operands of their own, and take turns at it.
 * The others' operands follow a rule, so that any range of them reduces in constant time. */
#pragma once

#include "data/mix.h"

/* The ranks [first, end) out of `ranks`. Turn t falls to rank offset + t x stride, modulo `ranks`,
 * which reaches every rank once in any `ranks` turns. */
struct vmb_contributors {
    uint32_t ranks, first, end;
    uint32_t offset, stride;
};

struct vmb_roles {
    bool has_lead[2];    /* among the contributors: the rank whose turn it is, and the next */
    bool is_reversed;    /* the first of the two is the higher rank */
    uint32_t first, end; /* the other contributors, numbered without the leads */
    uint32_t others;     /* all ranks but the leads */
};

VMB_EVERYWHERE struct vmb_roles vmb_roles_in(const struct vmb_contributors *from, uint64_t turn)
{
    const uint32_t one =
        (uint32_t)((from->offset + turn % from->ranks * from->stride) % from->ranks);
    const uint32_t sum = one + from->stride, next = sum < from->ranks ? sum : sum - from->ranks;
    struct vmb_roles roles;
    roles.has_lead[0] = from->first <= one && one < from->end;
    roles.has_lead[1] = from->first <= next && next < from->end;
    roles.is_reversed = one > next;
    roles.first = from->first - (one < from->first) - (next < from->first);
    roles.end = from->end - (one < from->end) - (next < from->end);
    roles.others = from->ranks - 2;
    return roles;
}

/* In a sum the other rank j gives a constant + h(j + 1) - h(j), so that a range of them telescopes.
 * h is zero at both ends, which spares the total two terms. */
VMB_EVERYWHERE bool vmb_has_height(const struct vmb_roles *roles, uint32_t boundary)
{
    return roles->first < roles->end && boundary > 0 && boundary < roles->others;
}
