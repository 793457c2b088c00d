/* Builds patterns: turns a type and an op into the masks and the rule of their words. */
#include "data/pattern.h"
#include "data/probes.h"

#include "base/sizes.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define FRACTION_BITS 6                  /* reals in the bulk of a sum are multiples of 1/64 */
#define LARGE_PRIME UINT64_C(2654435761) /* above any rank count, and so coprime to it */

/* Wider numbers take their values from 64-bit lanes. */
static unsigned lane_bits(const struct vmb_type *type)
{
    return 8 * (unsigned)vmb_min(type->number_size, 8);
}

static uint64_t in_every_lane(const struct vmb_type *type, uint64_t value)
{
    return value * (UINT64_MAX / vmb_low_bits(lane_bits(type)));
}

uint64_t vmb_pattern_key(struct vmb_round round, uint64_t a, uint64_t b)
{
    const uint64_t parts[] = {round.seed, round.number, a, b};
    uint64_t key = 0;
    for (size_t i = 0; i < VMB_LENGTH(parts); i++)
        key = vmb_mix(key + VMB_WORD_STEP + parts[i]);
    return key;
}

/* VMB_NARROW also for the rarer kinds of long double, which then go element by element. */
static enum vmb_widening widening_of(const struct vmb_type *type)
{
    if (type->number_size != 16 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return VMB_NARROW;
    if (vmb_type_is_wide(type))
        return type->number == VMB_NUMBER_REAL ? VMB_TO_BINARY128 : VMB_TO_INTEGER128;
    return LDBL_MANT_DIG == 64 ? VMB_TO_X87 : LDBL_MANT_DIG == 113 ? VMB_TO_BINARY128 : VMB_NARROW;
}

/* Tells the rule where the two parts of a pair or a complex number lie. */
static void set_parts(const struct vmb_type *type, struct vmb_strand_rule *rule)
{
    const bool is_pair = type->group == VMB_GROUP_PAIR;
    const size_t first = lane_bits(type) / 8,
                 second = is_pair ? vmb_location_type(type)->size : first;
    uint64_t firsts[2] = {0}, seconds[2] = {0};
    memset(firsts, 0xff, first);
    memset((char *)seconds + vmb_max(first, second), 0xff, second);
    rule->has_two_parts = true;
    rule->spans_words = first == sizeof(uint64_t);
    rule->parts[0] = (struct vmb_parts){firsts[0], seconds[0]};
    rule->parts[1] = rule->spans_words ? (struct vmb_parts){0, seconds[1]} : rule->parts[0];
}

static struct vmb_pattern new_pattern(enum vmb_pattern_kind kind, const struct vmb_type *type,
                                      struct vmb_round round, uint64_t a, uint64_t b)
{
    struct vmb_pattern pattern = {
        .kind = kind,
        .type = type,
        .round = round,
        .key = vmb_mix(vmb_pattern_key(round, a, b) + kind),
        .block_key = vmb_pattern_key((struct vmb_round){.seed = round.seed}, a, b),
        .words = {.widening = widening_of(type),
                  .rule.start.weight = 1,
                  .rule.parts = {{.first = UINT64_MAX}, {.first = UINT64_MAX}}}};
    vmb_element_padding(type, pattern.words.padding);
    return pattern;
}

/* Leaves bits to chance, but for one exponent bit set and one clear: reals are then normal. */
static uint64_t pin_bits(const struct vmb_type *type, struct vmb_strand *strand)
{
    if (type->number == VMB_NUMBER_BOOLEAN)
        return in_every_lane(type, 1);
    if (type->number != VMB_NUMBER_REAL)
        return UINT64_MAX;
    strand->base = in_every_lane(type, UINT64_C(1) << (lane_bits(type) - 6));
    if (type->group == VMB_GROUP_PAIR && !vmb_has_real_location(type)) {
        struct vmb_strand_rule pair = {0};
        set_parts(type, &pair);
        strand->base &= pair.parts[0].first;
    }
    return ~(3 * strand->base);
}

struct vmb_pattern vmb_copy_pattern(const struct vmb_type *type, struct vmb_round round, int from,
                                    int to)
{
    struct vmb_pattern pattern =
        new_pattern(VMB_PATTERN_COPY, type, round, (uint64_t)from, (uint64_t)to);
    struct vmb_strand *strand = &pattern.words.rule.start;
    if (round.flatness != VMB_VARIED) {
        const uint64_t ones = type->number == VMB_NUMBER_BOOLEAN
                                  ? in_every_lane(type, vmb_truth_of(type))
                                  : UINT64_MAX;
        strand->base = round.flatness == VMB_ALL_ONES ? ones : 0;
        return pattern;
    }
    pattern.probes = vmb_copy_probes(type);
    strand->weight = vmb_truth_of(type);
    vmb_add_term(strand, vmb_mix(pattern.key), pin_bits(type, strand));
    return pattern;
}

struct vmb_pattern vmb_constant_pattern(const struct vmb_type *type, struct vmb_round round,
                                        uint64_t bits)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_COPY, type, round, 0, 0);
    const uint64_t lane = type->number == VMB_NUMBER_BOOLEAN ? (bits & 1) * vmb_truth_of(type)
                                                             : bits & vmb_low_bits(lane_bits(type));
    pattern.words.rule.start.base = in_every_lane(type, lane);
    return pattern;
}

static uint64_t top_bits(const struct vmb_type *type)
{
    return in_every_lane(type, UINT64_C(1) << (lane_bits(type) - 1));
}

/* Makes a lane that holds its midpoint mean zero, so that sums and products may be negative. */
static void centre_lanes(const struct vmb_type *type, int fraction_bits,
                         struct vmb_word_recipe *words)
{
    struct vmb_strand *start = &words->rule.start;
    words->rule.bits = vmb_exact_bits(type);
    words->rule.is_centred = type->number != VMB_NUMBER_UNSIGNED;
    if (type->number == VMB_NUMBER_SIGNED) {
        start->base = start->flip = top_bits(type);
    } else if (type->number == VMB_NUMBER_REAL) {
        /* Around 1.5 * 2^k, adding to the bits adds to the value. */
        words->origin = ldexp(1.5, (int)vmb_exact_bits(type) - fraction_bits);
        words->lane = type->number_size == sizeof(float) ? VMB_LANE_FLOAT : VMB_LANE_DOUBLE;
        const float floats[2] = {(float)words->origin, (float)words->origin};
        memcpy(&start->base, words->lane == VMB_LANE_FLOAT ? (const void *)floats : &words->origin,
               sizeof start->base);
    }
}

static void set_order_rule(const struct vmb_type *type, enum vmb_op op,
                           struct vmb_strand_rule *rule)
{
    rule->kind = VMB_RULE_ORDER;
    if (type->group == VMB_GROUP_PAIR)
        set_parts(type, rule);
    rule->is_real = type->number == VMB_NUMBER_REAL;
    rule->has_real_location = vmb_has_real_location(type);
    rule->free_bits = pin_bits(type, &rule->start) & ~(rule->is_real ? top_bits(type) : 0);
    rule->start.flip = type->number == VMB_NUMBER_UNSIGNED ? 0 : top_bits(type);
    if (op == VMB_OP_MIN || op == VMB_OP_MINLOC)
        rule->start.flip ^= rule->is_real ? top_bits(type) : UINT64_MAX;
}

static void set_bits_rule(enum vmb_op op, struct vmb_strand_rule *rule)
{
    rule->kind = op == VMB_OP_BXOR || op == VMB_OP_LXOR ? VMB_RULE_XOR : VMB_RULE_UNION;
    rule->is_logical = vmb_op_is_logical(op);
    rule->is_and = op == VMB_OP_LAND;
    rule->free_bits = rule->is_logical ? rule->ones : UINT64_MAX;
    rule->start.flip = op == VMB_OP_BAND ? UINT64_MAX : 0;
}

/* Lanes have no room for a wrap. */
static bool has_rule(struct vmb_reduction reduction, bool wraps)
{
    return !wraps || reduction.type->number != VMB_NUMBER_UNSIGNED ||
           (reduction.op != VMB_OP_SUM && reduction.op != VMB_OP_PROD);
}

struct vmb_pattern vmb_reduction_pattern(struct vmb_reduction reduction, struct vmb_round round,
                                         int first, int end)
{
    const struct vmb_type *type = reduction.type;
    const enum vmb_op op = reduction.op;
    const uint32_t ranks = (uint32_t)reduction.ranks;
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_REDUCTION, type, round, op, 0);
    struct vmb_strand_rule *rule = &pattern.words.rule;
    pattern.op = op;
    pattern.count = reduction.count;
    pattern.probes = has_rule(reduction, round.wrap) ? vmb_reduction_probes(type, op) : UINT64_MAX;
    rule->from = (struct vmb_contributors){.ranks = ranks,
                                           .first = (uint32_t)first,
                                           .end = (uint32_t)end,
                                           .offset = (uint32_t)(pattern.block_key % ranks),
                                           .stride = (uint32_t)(LARGE_PRIME % ranks)};
    rule->key = vmb_mix(pattern.key);
    rule->first_turn = round.number;
    rule->ones = in_every_lane(type, 1);
    rule->truth = vmb_truth_of(type);
    rule->bits = type->number == VMB_NUMBER_BOOLEAN ? 1 : lane_bits(type);
    if (op == VMB_OP_SUM || op == VMB_OP_PROD) {
        rule->kind = op == VMB_OP_SUM ? VMB_RULE_SUM : VMB_RULE_PRODUCT;
        rule->others_bits = vmb_others_bits(type, ranks);
        centre_lanes(type, op == VMB_OP_SUM ? FRACTION_BITS : 0, &pattern.words);
        if (op == VMB_OP_PROD && type->group == VMB_GROUP_COMPLEX)
            set_parts(type, rule);
    } else if (vmb_op_compares(op)) {
        set_order_rule(type, op, rule);
    } else {
        set_bits_rule(op, rule);
    }
    return pattern;
}

uint64_t vmb_tally_limit(const struct vmb_type *type)
{
    return vmb_low_bits(vmb_exact_bits(type) - 2);
}

struct vmb_pattern vmb_tally_pattern(const struct vmb_type *type, struct vmb_round round,
                                     uint64_t capacity, bool with_start, uint64_t steps)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_TALLY, type, round, 0, 0);
    struct vmb_strand *strand = &pattern.words.rule.start;
    const unsigned bits = vmb_exact_bits(type);
    pattern.op = VMB_OP_SUM;
    pattern.tally.capacity = capacity;
    pattern.tally.steps = steps;
    pattern.tally.with_start = with_start;
    centre_lanes(type, FRACTION_BITS, &pattern.words);
    /* A step is 1 to 2^step_bits. */
    const unsigned step_bits = bits - 2 - vmb_bit_length(capacity);
    strand->base += in_every_lane(type, steps);
    if (steps > 0 && step_bits > 0) {
        strand->weight = steps;
        vmb_add_term(strand, vmb_hash(pattern.key, 0),
                     in_every_lane(type, vmb_low_bits(step_bits)));
    }
    if (with_start) {
        vmb_add_term(strand, vmb_hash(pattern.key, 1), in_every_lane(type, vmb_low_bits(bits - 1)));
        if (pattern.words.rule.is_centred)
            strand->base -= in_every_lane(type, vmb_low_bits(bits - 2) + 1);
    }
    return pattern;
}

struct vmb_pattern vmb_custom_pattern(const struct vmb_type *type, struct vmb_round round,
                                      vmb_generator *generate, const void *context)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_CUSTOM, type, round, 0, 0);
    pattern.probes = UINT64_MAX;
    pattern.generate = generate;
    pattern.context = context;
    return pattern;
}

struct vmb_pattern vmb_poison_for(struct vmb_pattern pattern)
{
    pattern.inverted = !pattern.inverted;
    pattern.words.invert = ~pattern.words.invert;
    return pattern;
}
