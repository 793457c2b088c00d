/* No false alarm: the closed forms equal a plain fold, and no order of it overflows or rounds. */
#include "elements.h"

#include <float.h>
#include <math.h>

static __int128 whole(const struct vmb_type *type, struct vmb_value value)
{
    return type->number == VMB_NUMBER_SIGNED ? (__int128)(int64_t)value.integer : value.integer;
}

static bool fits(const struct vmb_type *type, __int128 number)
{
    const __int128 end = (__int128)1
                         << (8 * type->number_size - (type->number == VMB_NUMBER_SIGNED));
    return number < end && number >= (type->number == VMB_NUMBER_UNSIGNED ? 0 : -end);
}

static bool is_held_exactly(const struct vmb_type *type, long double number)
{
    if (number == 0)
        return true;
    if (type->number_size == sizeof(float))
        return (float)number == number && isnormal((float)number);
    if (type->number_size == sizeof(double))
        return (double)number == number && isnormal((double)number);
    return isnormal(number);
}

static long double exact_sum(struct element at, long double a, long double b)
{
    const long double sum = a + b;
    assert_at(at, sum - a == b && sum - b == a && is_held_exactly(at.reduction.type, sum));
    return sum;
}

static long double exact_product(struct element at, long double a, long double b)
{
    const long double product = a * b;
    assert_at(at, fmal(a, b, -product) == 0 && is_held_exactly(at.reduction.type, product));
    return product;
}

/* The subsets that come closest to an overflow or to rounding. */
struct worst {
    __int128 highest, lowest, product;
    long double parts[2], magnitude;
};

static void add_to_worst(struct element at, struct vmb_value own, struct worst *worst)
{
    const struct vmb_type *type = at.reduction.type;
    const bool is_sum = at.reduction.op == VMB_OP_SUM;
    const long double size = fabsl(own.real) + fabsl(own.imaginary);
    if (type->number == VMB_NUMBER_REAL && is_sum) {
        worst->parts[0] = exact_sum(at, worst->parts[0], fabsl(own.real));
        worst->parts[1] = exact_sum(at, worst->parts[1], fabsl(own.imaginary));
    } else if (type->number == VMB_NUMBER_REAL) {
        worst->magnitude = exact_product(at, worst->magnitude, size != 0 ? size : 1);
    } else if (is_sum) {
        *(whole(type, own) > 0 ? &worst->highest : &worst->lowest) += whole(type, own);
    } else {
        worst->product *= whole(type, own) ? whole(type, own) : 1;
    }
    if (type->number != VMB_NUMBER_REAL)
        assert_at(at, fits(type, worst->highest) && fits(type, worst->lowest) &&
                          fits(type, worst->product));
}

static void check_fold(struct element at)
{
    const struct vmb_type *type = at.reduction.type;
    const bool is_arithmetic = at.reduction.op == VMB_OP_SUM || at.reduction.op == VMB_OP_PROD;
    const bool wraps = at.round.wrap && type->number == VMB_NUMBER_UNSIGNED;
    struct worst worst = {.product = 1, .magnitude = 1};
    struct vmb_value total = {0};
    for (int rank = 0; rank < at.reduction.ranks; rank++) {
        const struct vmb_value own = operand(at, rank);
        total = rank ? combined(at, total, own) : own;
        if (rank < 8 || rank == at.reduction.ranks - 1)
            assert_at(at, are_equal(at, reduced(at, 0, rank + 1), total));
        if (type->number == VMB_NUMBER_REAL)
            assert_at(at, is_held_exactly(type, own.real) && is_held_exactly(type, own.imaginary) &&
                              is_held_exactly(type, total.real) &&
                              is_held_exactly(type, total.imaginary));
        if (is_arithmetic && !wraps)
            add_to_worst(at, own, &worst);
    }
}

static void check_folds(const struct vmb_type *type, enum vmb_op op)
{
    const int rank_counts[] = {2, 3, 4, 2, 5, 7, 35};
    uint64_t seed = type->id;
    for (uint64_t i = 0; i < 1200; i++) {
        /* Every probe twice, and then the bulk. */
        const uint64_t index = i < 600 ? i % 300 : draw(&seed) >> (i % 2 ? 20 : 48);
        const struct vmb_reduction reduction = {type, op, rank_counts[draw_below(&seed, 7)],
                                                UINT64_MAX};
        check_fold((struct element){
            reduction, {.seed = draw(&seed), .number = i / 600 * i, .wrap = i % 8 == 7}, index});
    }
}

TEST(every_op_and_type_folds_exactly)
{
    for_every_op_and_type(check_folds);
}

TEST(a_hundred_thousand_ranks_fold_exactly_past_2_to_the_40)
{
    const enum vmb_type_id ids[] = {VMB_TYPE_INT8_T, VMB_TYPE_UNSIGNED, VMB_TYPE_FLOAT,
                                    VMB_TYPE_INT64_T};
    const enum vmb_op ops[] = {VMB_OP_SUM, VMB_OP_PROD, VMB_OP_MAX};
    for (uint64_t i = 0; i < 12; i++) {
        const struct vmb_reduction reduction = {vmb_type(ids[i % 4]), ops[i / 4], 100000,
                                                UINT64_MAX};
        check_fold((struct element){reduction, {.seed = i, .number = 0}, 24});
        check_fold(
            (struct element){reduction, {.seed = 1, .number = i}, (UINT64_C(1) << 40) + 12345});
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

TEST(sums_use_the_whole_type_and_wrap_only_on_request)
{
    const struct vmb_reduction sum = {vmb_type(VMB_TYPE_UINT8_T), VMB_OP_SUM, 2, 300};
    int top_bits = 0, wraps = 0;
    for (uint64_t i = 100; i < 300; i++) {
        const struct element plain = {sum, {0}, i}, wrapping = {sum, {.wrap = true}, i};
        top_bits += (operand(plain, 0).integer > 127) + (operand(plain, 1).integer > 127);
        wraps += operand(wrapping, 0).integer + operand(wrapping, 1).integer > 255;
    }
    assert_in_range(top_bits, 50, 150);
    assert_in_range(wraps, 50, 150);
}

TEST(a_tally_moves_at_every_step_and_never_overflows)
{
    for (enum vmb_type_id id = 0; id < VMB_TYPE_TOTAL; id++) {
        const struct vmb_type *type = vmb_type(id);
        for (uint64_t i = 0; vmb_op_accepts(VMB_OP_SUM, type) && i < 200; i++) {
            const struct vmb_round round = {.seed = 0, .number = i};
            const uint64_t most = i % 2 ? vmb_tally_limit(type) : 1 + i % 60;
            const struct vmb_value start =
                value_at(vmb_tally_pattern(type, round, most, true, 0), i);
            const struct vmb_value step =
                value_at(vmb_tally_pattern(type, round, most, false, 1), i);
            const struct vmb_value end =
                value_at(vmb_tally_pattern(type, round, most, true, most), i);
            if (type->number == VMB_NUMBER_REAL)
                assert_true(step.real > 0 && end.real == start.real + step.real * most);
            else
                assert_true(whole(type, step) > 0 &&
                            whole(type, end) == whole(type, start) + whole(type, step) * most);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_and_type_folds_exactly),
        cmocka_unit_test(a_hundred_thousand_ranks_fold_exactly_past_2_to_the_40),
        cmocka_unit_test(the_ops_themselves_are_right),
        cmocka_unit_test(sums_use_the_whole_type_and_wrap_only_on_request),
        cmocka_unit_test(a_tally_moves_at_every_step_and_never_overflows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
