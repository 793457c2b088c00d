#include "data/operands.h"

#include "base/sizes.h"

#include <math.h>

/* Past the edge elements, operands are drawn from these kinds at random or are ANY. */
enum operand_kind {
    ZERO,
    ONE,
    POSITIVE,
    TOP_BIT, /* negative, or in the upper half of an unsigned type */
    EXTREME, /* the end of the range that the op allows: all ones, the minimum or the maximum */
    EDGE_KINDS,
    ANY = EDGE_KINDS
};
_Static_assert(VMB_EDGE_PAIRS == EDGE_KINDS * EDGE_KINDS, "a pair of kinds for each round");

unsigned vmb_exact_bits(const struct vmb_type *type)
{
    if (type->number != VMB_NUMBER_REAL)
        return 8 * type->number_size;
    return type->number_size == sizeof(float) ? 23 : 52;
}

unsigned vmb_others_bits(const struct vmb_type *type, uint32_t ranks)
{
    unsigned share = vmb_exact_bits(type) - 3, others = vmb_bit_length(ranks > 2 ? ranks - 2 : 0);
    return share > others ? share - others : 0;
}

/* An integer of `bits` bits, sign-extended if `is_signed`. */
static uint64_t integer_of_kind(enum operand_kind kind, unsigned bits, bool is_signed,
                                uint64_t random)
{
    if (bits < 2)
        return bits == 1 && !is_signed && (kind == ANY ? random & 1 : kind != ZERO);
    const uint64_t top = UINT64_C(1) << (bits - 1), below_top = random & (top - 1);
    const uint64_t upper = is_signed ? -top : top;
    switch (kind) {
    case ZERO:
        return 0;
    case ONE:
        return 1;
    case POSITIVE:
        return below_top ? below_top : 1;
    case TOP_BIT:
        return upper + below_top;
    case EXTREME: {
        const uint64_t ends[] = {upper + (top - 1), upper, top - 1, upper + (top - 1)};
        return ends[is_signed ? random >> 62 : 0];
    }
    default:
        return (random >> 63 ? upper : 0) + below_top;
    }
}

/* The bits that a role may fill so that no partial result overflows or rounds. */
static unsigned operand_bits(const struct vmb_pattern *pattern, enum vmb_role role, bool larger)
{
    const struct vmb_type *type = pattern->type;
    const unsigned bits = type->number == VMB_NUMBER_BOOLEAN ? 1 : vmb_exact_bits(type);
    if (pattern->round.wrap && type->number == VMB_NUMBER_UNSIGNED)
        return bits;
    if (pattern->op == VMB_OP_SUM && role == VMB_OTHERS)
        return vmb_others_bits(type, pattern->contributors.ranks);
    if (pattern->op == VMB_OP_SUM)
        return larger ? bits - 1 : bits - 3;
    return pattern->op == VMB_OP_PROD ? bits / 2 : bits;
}

static struct vmb_value unit_for_product(const struct vmb_type *type, uint64_t random)
{
    const int sign = type->number != VMB_NUMBER_UNSIGNED && (random & 1) ? -1 : 1;
    if (type->group == VMB_GROUP_COMPLEX && (random & 2))
        return (struct vmb_value){.imaginary = sign};
    return (struct vmb_value){.integer = (uint64_t)sign, .real = sign};
}

static double real_of_kind(enum operand_kind kind, unsigned bits, uint64_t random)
{
    double whole = (double)(int64_t)integer_of_kind(kind, bits, true, random);
    return kind == ONE ? whole : whole / 64;
}

static struct vmb_value operand(const struct vmb_pattern *pattern, enum vmb_role role,
                                enum operand_kind kind, bool larger, uint64_t random)
{
    const struct vmb_type *type = pattern->type;
    if (pattern->op == VMB_OP_PROD && role == VMB_OTHERS)
        return unit_for_product(type, random);
    const unsigned bits = operand_bits(pattern, role, larger);
    struct vmb_value value = {0};
    if (type->number == VMB_NUMBER_REAL) {
        /* Whole ones from all the others would not fit where sixty-fourths do. */
        kind = kind == ONE && role == VMB_OTHERS ? POSITIVE : kind;
        value.real = real_of_kind(kind, bits, random);
        if (type->group == VMB_GROUP_COMPLEX && kind > ONE)
            value.imaginary = real_of_kind(ANY, bits, vmb_mix(random));
    } else {
        value.integer = integer_of_kind(kind, bits, type->number == VMB_NUMBER_SIGNED, random);
    }
    /* Of two unsigned terms only the larger can move up into the top bit without a wrap. */
    if (pattern->op == VMB_OP_SUM && type->number == VMB_NUMBER_UNSIGNED &&
        bits == vmb_exact_bits(type) - 1 && value.integer >> (bits - 1))
        value.integer += UINT64_C(1) << (bits - 1);
    if (type->group == VMB_GROUP_PAIR)
        value.location = (int)(vmb_mix(random) >> 33);
    return value;
}

static bool is_logical(enum vmb_op op)
{
    return op == VMB_OP_LAND || op == VMB_OP_LOR || op == VMB_OP_LXOR;
}

static enum operand_kind kind_at(const struct vmb_pattern *pattern, enum vmb_role role,
                                 uint64_t index, uint64_t random)
{
    if (index < VMB_EDGE_ELEMENTS && role != VMB_OTHERS) {
        uint64_t pair = (pattern->round.number + index) % VMB_EDGE_PAIRS;
        return (enum operand_kind)(role == VMB_FIRST_LEAD ? pair % EDGE_KINDS : pair / EDGE_KINDS);
    }
    /* Logical ops need many zeros, and location ops many ties. */
    const unsigned draw = (unsigned)(random * VMB_WORD_STEP >> 60);
    if (is_logical(pattern->op))
        return draw < 8 ? ZERO : ANY;
    if (pattern->type->group == VMB_GROUP_PAIR)
        return draw < 6 ? ONE : ANY;
    return ANY;
}

/* `value` reduced with itself to `times` operands, in constant time. */
static struct vmb_value repeated(const struct vmb_pattern *pattern, struct vmb_value value,
                                 uint64_t times)
{
    if (pattern->op == VMB_OP_SUM)
        return (struct vmb_value){value.integer * times, value.real * (double)times,
                                  value.imaginary * (double)times, 0};
    /* From the second operand on, every other op repeats with a period that divides 4. */
    struct vmb_value result = value;
    for (uint64_t left = times < 2 ? 0 : 1 + (times - 2) % 4; left > 0; left--)
        result = vmb_value_combine(pattern->type, pattern->op, result, value);
    return result;
}

struct vmb_value vmb_reduced_value(const struct vmb_pattern *pattern, uint64_t index)
{
    uint64_t uses[VMB_ROLES], random[VMB_ROLES];
    enum operand_kind kind[VMB_ROLES];
    vmb_count_roles(&pattern->contributors, index, uses);
    for (enum vmb_role role = 0; role < VMB_ROLES; role++) {
        random[role] = vmb_mix(pattern->words.key[role] + index * VMB_WORD_STEP);
        kind[role] = kind_at(pattern, role, index, random[role]);
    }
    const enum vmb_role larger =
        kind[VMB_SECOND_LEAD] > kind[VMB_FIRST_LEAD] ? VMB_SECOND_LEAD : VMB_FIRST_LEAD;

    const bool is_product = pattern->op == VMB_OP_PROD;
    struct vmb_value result = {.integer = is_product, .real = is_product};
    bool started = false;
    for (enum vmb_role role = 0; role < VMB_ROLES; role++) {
        if (uses[role] == 0)
            continue;
        struct vmb_value value = operand(pattern, role, kind[role], role == larger, random[role]);
        value = repeated(pattern, value, uses[role]);
        result = started ? vmb_value_combine(pattern->type, pattern->op, result, value) : value;
        started = true;
    }
    return result;
}

uint64_t vmb_rounds_for_edges(uint64_t count)
{
    return VMB_EDGE_PAIRS + 1 - vmb_max(1, vmb_min(count, VMB_EDGE_PAIRS));
}
