/* The classes of operands that a reduction must get right, one element at a time. */
#pragma once

#include "data/mix.h"
#include "data/value.h"

/* What the operands of one element are drawn from. */
struct vmb_source {
    const struct vmb_type *type;
    enum vmb_op op;
    bool wraps;
    uint64_t others_sum; /* the most that all ranks but the leads add to a sum, in units */
    uint64_t key, drawn;
};

/* Every subset of the operands reduces exactly, in any order. */
struct vmb_operands {
    struct vmb_value lead[2];
    struct vmb_value other; /* of each other rank, unless theirs telescope */
    int exponent;           /* a sum of reals is in units of 2 to this power */
};

/* Pairs of edge values, random pairs, and then a class for each bit that the op could miss. */
unsigned vmb_operand_classes(const struct vmb_type *type, enum vmb_op op);
struct vmb_operands vmb_operands_of_class(struct vmb_source *source, unsigned number);

/* The first lead alone decides the result, and differs from every other rank. */
struct vmb_operands vmb_deciding_operands(struct vmb_source *source);
