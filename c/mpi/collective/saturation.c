#include "saturation.h"

#include "base/sizes.h"
#include "data/probes.h"

#include <stdio.h>

#define STEP 512 /* elements looked at together */

static bool may_saturate(const struct vmb_pattern *pattern)
{
    return pattern->round.wrap && pattern->op == VMB_OP_SUM &&
           pattern->type->number == VMB_NUMBER_UNSIGNED && pattern->type->size <= 2;
}

/* A sum that fits must be exact. One that overflows must have wrapped or saturated, unless it took
 * several additions: libraries saturate in their vector loop and wrap in its remainder. */
static bool only_saturated(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_type *type = pattern->type;
    const uint64_t largest = (UINT64_C(1) << 8 * type->size) - 1;
    const bool may_mix = pattern->words.rule.from.end - pattern->words.rule.from.first > 2;
    bool saw_saturation = false;
    for (uint64_t done = 0; done < region.count; done += STEP) {
        const uint64_t count = vmb_min(STEP, region.count - done);
        unsigned char elements[2 * STEP];
        vmb_buffer_read(region.buffer, (int64_t)(region.offset + done * type->size),
                        count * type->size, elements);
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t observed = vmb_value_load(type, elements + i * type->size).integer;
            const uint64_t sum = vmb_reduced_value(pattern, region.first + done + i).integer;
            if (observed == (sum & largest))
                continue;
            if (sum <= largest || (observed != largest && !may_mix))
                return false;
            saw_saturation = saw_saturation || observed == largest;
        }
    }
    return saw_saturation;
}

bool vmb_check_reduction(struct vmb_region region, const struct vmb_pattern *pattern,
                         const char *what, struct vmb_verdict *verdict)
{
    if (!may_saturate(pattern))
        return vmb_check(region, pattern, what, verdict);
    struct vmb_verdict exact = {0};
    if (!vmb_check(region, pattern, what, &exact)) {
        if (!only_saturated(region, pattern))
            return vmb_check(region, pattern, what, verdict);
        snprintf(exact.mismatch.what, sizeof exact.mismatch.what,
                 "sums saturate instead of wrapping");
    }
    vmb_verdict_add_as_warning(verdict, &exact);
    return true;
}
