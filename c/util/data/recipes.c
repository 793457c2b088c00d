/* Builds patterns: sizes each role's share of a lane so that no sum can leave it. */
#include "data/operands.h"
#include "data/pattern.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

#define FRACTION_BITS 6 /* reals in sums are multiples of 1/64 */

static uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Long doubles and pairs with reals take their values from double lanes. */
static unsigned lane_bits(const struct vmb_type *type)
{
    return 8 * (unsigned)vmb_min(type->number_size, 8);
}

static uint64_t in_every_lane(const struct vmb_type *type, uint64_t value)
{
    return value * (UINT64_MAX / low_bits(lane_bits(type)));
}

uint64_t vmb_pattern_key(struct vmb_round round, uint64_t a, uint64_t b)
{
    const uint64_t parts[] = {round.seed, round.number, a, b};
    uint64_t key = 0;
    for (size_t i = 0; i < VMB_LENGTH(parts); i++)
        key = vmb_mix(key + VMB_WORD_STEP + parts[i]);
    return key;
}

static struct vmb_pattern new_pattern(enum vmb_pattern_kind kind, const struct vmb_type *type,
                                      struct vmb_round round, uint64_t a, uint64_t b)
{
    struct vmb_pattern pattern = {.kind = kind, .type = type, .round = round};
    pattern.key = vmb_mix(vmb_pattern_key(round, a, b) + kind);
    for (uint64_t role = 0; role < VMB_ROLES; role++)
        pattern.words.key[role] = vmb_mix(pattern.key + 1 + role);
    return pattern;
}

struct vmb_pattern vmb_copy_pattern(const struct vmb_type *type, struct vmb_round round, int from,
                                    int to)
{
    struct vmb_pattern pattern =
        new_pattern(VMB_PATTERN_COPY, type, round, (uint64_t)from, (uint64_t)to);
    uint64_t mask = UINT64_MAX;
    if (type->number == VMB_NUMBER_BOOLEAN) {
        mask = in_every_lane(type, 1);
    } else if (type->number == VMB_NUMBER_REAL) {
        /* One exponent bit set and one clear: never a NaN, an infinity or a denormal. */
        mask = ~in_every_lane(type, UINT64_C(3) << (lane_bits(type) - 6));
        pattern.words.base = in_every_lane(type, UINT64_C(1) << (lane_bits(type) - 6));
    }
    pattern.words.mask[VMB_FIRST_LEAD] = mask;
    pattern.words.uses[VMB_FIRST_LEAD] = 1;
    return pattern;
}

struct vmb_pattern vmb_constant_pattern(const struct vmb_type *type, struct vmb_round round,
                                        uint64_t bits)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_COPY, type, round, 0, 0);
    const unsigned width = type->number == VMB_NUMBER_BOOLEAN ? 1 : lane_bits(type);
    pattern.words.base = in_every_lane(type, bits & low_bits(width));
    return pattern;
}

/* Makes a lane that holds its midpoint mean zero, so that sums may be negative. */
static void centre_lanes(const struct vmb_type *type, struct vmb_word_recipe *words)
{
    if (type->number == VMB_NUMBER_SIGNED) {
        words->base = words->flip = in_every_lane(type, UINT64_C(1) << (lane_bits(type) - 1));
    } else if (type->number == VMB_NUMBER_REAL) {
        /* Around 1.5 * 2^k, adding to the bits adds to the value. */
        words->origin = ldexp(1.5, (int)vmb_exact_bits(type) - FRACTION_BITS);
        words->lane = type->number_size == sizeof(float) ? VMB_LANE_FLOAT : VMB_LANE_DOUBLE;
        const float floats[2] = {(float)words->origin, (float)words->origin};
        memcpy(&words->base, words->lane == VMB_LANE_FLOAT ? (const void *)floats : &words->origin,
               sizeof words->base);
    }
}

static void give_role(struct vmb_pattern *pattern, enum vmb_role role, unsigned bits)
{
    const struct vmb_type *type = pattern->type;
    pattern->words.mask[role] = in_every_lane(type, low_bits(bits));
    if (type->number != VMB_NUMBER_UNSIGNED && bits > 0)
        pattern->words.shift[role] = -in_every_lane(type, low_bits(bits - 1) + 1);
}

struct vmb_pattern vmb_reduction_pattern(const struct vmb_type *type, enum vmb_op op,
                                         struct vmb_round round, int ranks, int first, int end)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_REDUCTION, type, round, op, 0);
    pattern.op = op;
    pattern.contributors = (struct vmb_contributors){(uint32_t)ranks, (uint32_t)first,
                                                     (uint32_t)end, (uint32_t)round.number};
    if (op != VMB_OP_SUM)
        return pattern;
    const unsigned bits = vmb_exact_bits(type);
    pattern.words.rotating = pattern.contributors;
    centre_lanes(type, &pattern.words);
    give_role(&pattern, VMB_FIRST_LEAD, bits - 1);
    give_role(&pattern, VMB_SECOND_LEAD, bits - 3);
    give_role(&pattern, VMB_OTHERS, vmb_others_bits(type, pattern.contributors.ranks));
    if (type->number == VMB_NUMBER_UNSIGNED) /* reach the top bit, and stay below 3/4 */
        pattern.words.mask[VMB_FIRST_LEAD] = ~in_every_lane(type, low_bits(bits - 2) + 1);
    return pattern;
}

uint64_t vmb_tally_limit(const struct vmb_type *type)
{
    return low_bits(vmb_exact_bits(type) - 2);
}

struct vmb_pattern vmb_tally_pattern(const struct vmb_type *type, struct vmb_round round,
                                     uint64_t capacity, bool with_start, uint64_t steps)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_TALLY, type, round, 0, 0);
    pattern.op = VMB_OP_SUM;
    centre_lanes(type, &pattern.words);
    give_role(&pattern, VMB_FIRST_LEAD, vmb_exact_bits(type) - 1);
    pattern.words.uses[VMB_FIRST_LEAD] = with_start;
    /* A step is 1 to 2^step_bits. */
    unsigned step_bits = vmb_exact_bits(type) - 2 - vmb_bit_length(capacity);
    pattern.words.mask[VMB_OTHERS] = in_every_lane(type, low_bits(step_bits));
    pattern.words.shift[VMB_OTHERS] = in_every_lane(type, 1);
    pattern.words.uses[VMB_OTHERS] = steps;
    return pattern;
}

struct vmb_pattern vmb_custom_pattern(const struct vmb_type *type, struct vmb_round round,
                                      vmb_generator *generate, const void *context)
{
    struct vmb_pattern pattern = new_pattern(VMB_PATTERN_CUSTOM, type, round, 0, 0);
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
