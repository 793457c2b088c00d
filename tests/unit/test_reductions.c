/* Holds the closed forms against a plain fold of every rank's operand, in wider arithmetic. */
#include "data/pattern.h"
#include "data/value.h"
#include "unit.h"

#include <math.h>

static const uint64_t places[] = {0, 1, 7, 24, 63, 64, 1001, 4099, (UINT64_C(1) << 40) + 12345};

static struct vmb_value value_at(struct vmb_pattern pattern, uint64_t index)
{
    unsigned char element[VMB_LARGEST_ELEMENT];
    vmb_pattern_write(&pattern, index, 1, element);
    return vmb_value_load(pattern.type, element);
}

static void assert_holds(struct vmb_pattern pattern, uint64_t index, struct vmb_value value)
{
    unsigned char expected[VMB_LARGEST_ELEMENT], found[VMB_LARGEST_ELEMENT];
    vmb_value_store(pattern.type, value, expected);
    vmb_pattern_write(&pattern, index, 1, found);
    if (!vmb_elements_equal(pattern.type, expected, found))
        fail_msg("%s, op %d, index %llu: %s is not %s", pattern.type->name, pattern.op,
                 (unsigned long long)index, vmb_element_text(pattern.type, found).chars,
                 vmb_element_text(pattern.type, expected).chars);
}

/* Reals in units of 1/64, so that every number here is whole. */
static __int128 whole(const struct vmb_type *type, struct vmb_value value)
{
    if (type->number == VMB_NUMBER_REAL) {
        assert_true(value.real * 64 == rint(value.real * 64));
        return (__int128)(value.real * 64);
    }
    return type->number == VMB_NUMBER_SIGNED ? (__int128)(int64_t)value.integer : value.integer;
}

static void assert_exact(const struct vmb_type *type, __int128 number)
{
    const bool is_real = type->number == VMB_NUMBER_REAL, is_float = type->number_size == 4;
    const unsigned bits = is_real ? (is_float ? 24 : 53)
                                  : 8 * type->number_size - (type->number == VMB_NUMBER_SIGNED);
    assert_true(number < (__int128)1 << bits);
    assert_true(number >= (type->number == VMB_NUMBER_UNSIGNED ? 0 : -((__int128)1 << bits)));
}

static void check_fold(const struct vmb_type *type, enum vmb_op op, struct vmb_round round,
                       int ranks, uint64_t index)
{
    struct vmb_value total = {0};
    __int128 highest = 0, lowest = 0, product = 1;
    for (int rank = 0; rank < ranks; rank++) {
        const struct vmb_value own =
            value_at(vmb_reduction_pattern(type, op, round, ranks, rank, rank + 1), index);
        total = rank ? vmb_value_combine(type, op, total, own) : own;
        if (rank < 8 || rank == ranks - 1)
            assert_holds(vmb_reduction_pattern(type, op, round, ranks, 0, rank + 1), index, total);
        if (op == VMB_OP_SUM && !round.wrap) { /* the two worst subsets */
            *(whole(type, own) > 0 ? &highest : &lowest) += whole(type, own);
        } else if (op == VMB_OP_PROD && !round.wrap && type->number != VMB_NUMBER_REAL) {
            product *= whole(type, own) ? whole(type, own) : 1;
            assert_exact(type, product);
        }
    }
    if (type->number != VMB_NUMBER_BOOLEAN) {
        assert_exact(type, highest);
        assert_exact(type, lowest);
    }
    /* The type holds the double-precision result without rounding. */
    const struct vmb_value stored =
        value_at(vmb_reduction_pattern(type, op, round, ranks, 0, ranks), index);
    assert_true(type->number != VMB_NUMBER_REAL ||
                (stored.real == total.real && stored.imaginary == total.imaginary));
}

TEST(every_op_and_type_folds_exactly)
{
    const int rank_counts[] = {1, 2, 3, 4, 7, 35};
    for (enum vmb_type_id id = 0; id < VMB_TYPE_TOTAL; id++) {
        for (enum vmb_op op = VMB_OP_SUM; op <= VMB_OP_MINLOC; op++) {
            for (uint64_t round = 0; vmb_op_accepts(op, vmb_type(id)) && round < 30; round++) {
                for (size_t place = 0; place < sizeof places / sizeof *places; place++)
                    check_fold(vmb_type(id), op, (struct vmb_round){7, round, round >= 25},
                               rank_counts[(round + place) % 6], places[place]);
            }
        }
    }
}

TEST(a_hundred_thousand_ranks_fold_exactly_past_2_to_the_40)
{
    const enum vmb_type_id ids[] = {VMB_TYPE_INT8_T, VMB_TYPE_UNSIGNED, VMB_TYPE_FLOAT,
                                    VMB_TYPE_INT64_T};
    const enum vmb_op ops[] = {VMB_OP_SUM, VMB_OP_PROD, VMB_OP_MAX};
    for (uint64_t i = 0; i < 12; i++) {
        check_fold(vmb_type(ids[i % 4]), ops[i / 4], (struct vmb_round){1, i, false}, 100000, 3);
        check_fold(vmb_type(ids[i % 4]), ops[i / 4], (struct vmb_round){1, i, false}, 100000,
                   places[8]);
    }
}

TEST(the_ops_themselves_are_right)
{
    const struct vmb_type *s = vmb_type(VMB_TYPE_INT), *u = vmb_type(VMB_TYPE_UINT64_T);
    const struct vmb_value one = {.integer = 1, .location = 9}, ones = {.integer = UINT64_MAX};
    const struct vmb_value six = {.integer = 6}, tie = {.integer = 1, .location = 4};
    assert_int_equal(vmb_value_combine(s, VMB_OP_MAX, one, ones).integer, 1);
    assert_int_equal(vmb_value_combine(u, VMB_OP_MAX, one, ones).integer, UINT64_MAX);
    assert_int_equal(vmb_value_combine(s, VMB_OP_LAND, one, six).integer, 1);
    assert_int_equal(vmb_value_combine(s, VMB_OP_BAND, one, six).integer, 0);
    assert_int_equal(vmb_value_combine(s, VMB_OP_LXOR, one, six).integer, 0);
    assert_int_equal(vmb_value_combine(s, VMB_OP_MAXLOC, one, tie).location, 4);
}

static int kind_of(uint64_t value)
{
    return value < 2 ? (int)value : value == UINT32_MAX ? 4 : value >> 31 ? 3 : 2;
}

TEST(short_messages_meet_every_pair_of_edge_values)
{
    const struct vmb_type *type = vmb_type(VMB_TYPE_UINT32_T);
    for (uint64_t count = 1; count < 40; count++) {
        uint32_t met = 0;
        for (uint64_t i = 0; i < vmb_rounds_for_edges(count) * count; i++) {
            const struct vmb_round round = {0, 11 + i / count, false};
            int pair = 0;
            for (int rank = 0; rank < 2; rank++) {
                const struct vmb_pattern own =
                    vmb_reduction_pattern(type, VMB_OP_MAX, round, 2, rank, rank + 1);
                pair = 5 * pair + kind_of(value_at(own, i % count).integer);
            }
            met |= 1U << pair;
        }
        assert_int_equal(met, (1U << 25) - 1);
    }
}

TEST(sums_use_the_whole_type_and_wrap_only_on_request)
{
    const struct vmb_type *type = vmb_type(VMB_TYPE_UINT8_T);
    int top_bits = 0, wraps = 0;
    for (uint64_t i = 100; i < 300; i++) {
        uint64_t sum = 0;
        for (int rank = 0; rank < 2; rank++) {
            const struct vmb_round plain = {0}, wrapping = {.wrap = true};
            top_bits +=
                value_at(vmb_reduction_pattern(type, VMB_OP_SUM, plain, 2, rank, rank + 1), i)
                    .integer > 127;
            sum += value_at(vmb_reduction_pattern(type, VMB_OP_SUM, wrapping, 2, rank, rank + 1), i)
                       .integer;
        }
        wraps += sum > 255;
    }
    assert_in_range(top_bits, 50, 150);
    assert_in_range(wraps, 50, 150);
}

TEST(a_tally_moves_at_every_step_and_never_overflows)
{
    for (enum vmb_type_id id = 0; id < VMB_TYPE_TOTAL; id++) {
        const struct vmb_type *type = vmb_type(id);
        for (uint64_t i = 0; vmb_op_accepts(VMB_OP_SUM, type) && i < 200; i++) {
            const struct vmb_round round = {0, i, false};
            const uint64_t most = i % 2 ? vmb_tally_limit(type) : 1 + i % 60;
            const __int128 start =
                whole(type, value_at(vmb_tally_pattern(type, round, most, true, 0), i));
            const __int128 step =
                whole(type, value_at(vmb_tally_pattern(type, round, most, false, 1), i));
            const __int128 end =
                whole(type, value_at(vmb_tally_pattern(type, round, most, true, most), i));
            assert_true(step > 0 && end == start + step * most);
            assert_exact(type, end);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_and_type_folds_exactly),
        cmocka_unit_test(a_hundred_thousand_ranks_fold_exactly_past_2_to_the_40),
        cmocka_unit_test(the_ops_themselves_are_right),
        cmocka_unit_test(short_messages_meet_every_pair_of_edge_values),
        cmocka_unit_test(sums_use_the_whole_type_and_wrap_only_on_request),
        cmocka_unit_test(a_tally_moves_at_every_step_and_never_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
