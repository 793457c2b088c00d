/* Single elements of a reduction, for the tests of its operands. */
#pragma once

#include "data/pattern.h"
#include "data/value.h"
#include "unit.h"

static inline struct vmb_value value_at(struct vmb_pattern pattern, uint64_t index)
{
    unsigned char element[VMB_LARGEST_ELEMENT];
    vmb_pattern_write(&pattern, index, 1, element);
    return vmb_value_load(pattern.type, element);
}

struct element {
    struct vmb_reduction reduction;
    struct vmb_round round;
    uint64_t index;
};

static inline struct vmb_value reduced(struct element at, int first, int end)
{
    return value_at(vmb_reduction_pattern(at.reduction, at.round, first, end), at.index);
}

static inline struct vmb_value operand(struct element at, int rank)
{
    return reduced(at, rank, rank + 1);
}

static inline struct vmb_value combined(struct element at, struct vmb_value a, struct vmb_value b)
{
    return vmb_value_combine(at.reduction.type, at.reduction.op, a, b);
}

/* Once stored in the type. */
static inline bool are_equal(struct element at, struct vmb_value a, struct vmb_value b)
{
    unsigned char left[VMB_LARGEST_ELEMENT], right[VMB_LARGEST_ELEMENT];
    vmb_value_store(at.reduction.type, a, left);
    vmb_value_store(at.reduction.type, b, right);
    return vmb_elements_equal(at.reduction.type, at.reduction.op, left, right);
}

#define assert_at(at, condition)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s, %s, %d ranks, round %d, index %llu: not %s", (at).reduction.type->name,  \
                     vmb_op_name((at).reduction.op), (at).reduction.ranks, (int)(at).round.number, \
                     (unsigned long long)(at).index, #condition);                                  \
    } while (0)

static inline void for_every_op_and_type(void (*check)(const struct vmb_type *, enum vmb_op))
{
    for (enum vmb_type_id id = 0; id < VMB_TYPE_TOTAL; id++) {
        for (enum vmb_op op = VMB_OP_SUM; op <= VMB_OP_MINLOC; op++) {
            if (vmb_op_accepts(op, vmb_type(id)))
                check(vmb_type(id), op);
        }
    }
}
