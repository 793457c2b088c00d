#include "saturation.h"

#include "base/sizes.h"

#include <stdio.h>

#define STEP 512 /* elements looked at together */

static bool may_saturate(const struct vmb_pattern *pattern)
{
    return pattern->round.wrap && pattern->op == VMB_OP_SUM &&
           pattern->type->number == VMB_NUMBER_UNSIGNED && pattern->type->size <= 2;
}

static void add_operands(const struct vmb_pattern *pattern, uint64_t first, uint64_t count,
                         uint64_t *sums)
{
    const struct vmb_contributors *from = &pattern->contributors;
    const struct vmb_type *type = pattern->type;
    unsigned char elements[2 * STEP];
    for (int rank = (int)from->first; rank < (int)from->end; rank++) {
        const struct vmb_pattern operand = vmb_reduction_pattern(type, VMB_OP_SUM, pattern->round,
                                                                 (int)from->ranks, rank, rank + 1);
        vmb_pattern_write(&operand, first, count, elements);
        for (uint64_t i = 0; i < count; i++)
            sums[i] += vmb_value_load(type, elements + i * type->size).integer;
    }
}

/* A sum that fits must be exact. One that overflows must have wrapped or saturated, unless it took
 * several additions: libraries saturate in their vector loop and wrap in its remainder. */
static bool only_saturated(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_type *type = pattern->type;
    const uint64_t largest = (UINT64_C(1) << 8 * type->size) - 1;
    const bool may_mix = pattern->contributors.end - pattern->contributors.first > 2;
    bool saw_saturation = false;
    for (uint64_t done = 0; done < region.count; done += STEP) {
        const uint64_t count = vmb_min(STEP, region.count - done);
        uint64_t sums[STEP] = {0};
        unsigned char elements[2 * STEP];
        add_operands(pattern, region.first + done, count, sums);
        vmb_buffer_read(region.buffer, (int64_t)(region.offset + done * type->size),
                        count * type->size, elements);
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t observed = vmb_value_load(type, elements + i * type->size).integer;
            if (observed == (sums[i] & largest))
                continue;
            if (sums[i] <= largest || (observed != largest && !may_mix))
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
        struct vmb_mismatch *mismatch = vmb_verdict_note(verdict, VMB_WARNING, "%s", what);
        if (mismatch) {
            *mismatch = exact.mismatch;
            snprintf(mismatch->what, sizeof mismatch->what, "sums saturate instead of wrapping");
        }
    }
    vmb_verdict_pass(verdict, exact.checked_bytes);
    return true;
}
