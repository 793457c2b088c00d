/* Reductions one element at a time: the edge values, and every op but the plain sum. */
#pragma once

#include "data/pattern.h"
#include "data/value.h"

static inline unsigned vmb_bit_length(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

/* The width of an integer, or the mantissa bits of a real that sums may fill. */
unsigned vmb_exact_bits(const struct vmb_type *type);
/* The bits of the other ranks' operand in a sum. Together they take an eighth of the range. */
unsigned vmb_others_bits(const struct vmb_type *type, uint32_t ranks);

struct vmb_value vmb_reduced_value(const struct vmb_pattern *pattern, uint64_t index);
