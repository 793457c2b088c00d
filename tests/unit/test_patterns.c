#include "config.h"
#include "data/pattern.h"
#include "data/value.h"
#include "data/word_loops.h"
#include "unit.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WORDS 1500

static struct vmb_pattern any_pattern(uint64_t *seed)
{
    const struct vmb_type *type = vmb_type((enum vmb_type_id)draw_below(seed, VMB_TYPE_TOTAL));
    const struct vmb_round round = {.seed = draw(seed), .number = draw_below(seed, 100)};
    const int ranks = 2 + (int)draw_below(seed, 6), rank = (int)draw_below(seed, (uint64_t)ranks);
    const enum vmb_op op = (enum vmb_op)(VMB_OP_SUM + draw_below(seed, VMB_OP_MINLOC));
    const struct vmb_reduction reduction = {type, op, ranks, WORDS};
    struct vmb_pattern pattern = vmb_copy_pattern(type, round, rank, ranks);
    if (vmb_op_accepts(op, type))
        pattern = vmb_reduction_pattern(reduction, round, draw(seed) & 1 ? rank : 0, rank + 1);
    else if (vmb_op_accepts(VMB_OP_SUM, type) && draw(seed) & 1)
        pattern = vmb_tally_pattern(type, round, 60, draw(seed) & 1, draw_below(seed, 60));
    return draw_below(seed, 4) ? pattern : vmb_poison_for(pattern);
}

#ifdef HAVE_VECTOR_TYPES
/* AVX-512's width in portable code, for processors that cannot run the real loops. */
#define VECTOR_BYTES 64
#define VECTOR_TARGET
#define MULTIPLY_LOW_HALVES(a, b) (((a)&UINT32_MAX) * ((b)&UINT32_MAX))
#define STREAM(to, vector) (assert_int_equal((uintptr_t)(to) % 64, 0), memcpy(to, &(vector), 64))
#define FINISH_STREAM()
#include "data/word_loops_body.h"
#endif

static void check_words(const struct vmb_word_loops *loops, uint64_t *seed, uint64_t first,
                        uint64_t count, unsigned char *at)
{
    const struct vmb_word_recipe recipe = any_pattern(seed).words;
    if (recipe.widening != VMB_NARROW)
        loops = vmb_loops_for(&recipe);
    uint64_t *expected = calloc(count, 8);
    for (uint64_t k = 0; k < count; k++)
        expected[k] = vmb_word_at(&recipe, first + k);
    loops->write(&recipe, first, count, at);
    assert_memory_equal(at, expected, 8 * count);
    assert_true(loops->match(&recipe, first, count, at));
    const uint64_t byte = draw_below(seed, 8 * count);
    at[byte] ^= 1U << draw_below(seed, 8);
    const bool is_padding = ((const char *)recipe.padding)[(8 * first + byte) % 32];
    assert_int_equal(loops->match(&recipe, first, count, at), is_padding);
    free(expected);
}

static void check_loops(const struct vmb_word_loops *loops)
{
    uint64_t seed = 1;
    unsigned char *memory = aligned_alloc(64, 8 * VMB_STREAMED_WORDS + 128);
    for (int i = 0; i < 2000; i++) {
        const uint64_t first = draw(&seed) >> 20, count = 1 + draw_below(&seed, WORDS);
        check_words(loops, &seed, first, count, memory + draw_below(&seed, 8));
    }
    /* Long enough to go past the caches, if both the position and the address allow it. */
    for (uint64_t i = 0; i < 4; i++)
        check_words(loops, &seed, 808 + i % 2, VMB_STREAMED_WORDS + 3, memory + i / 2 * 8);
    free(memory);
}

TEST(every_loop_agrees_with_the_scalar_definition)
{
#ifdef HAVE_VECTOR_TYPES
    check_loops(&(struct vmb_word_loops){.write = write_words, .match = match_words});
#endif
    for (const struct vmb_word_loops *const *loops = vmb_all_word_loops(); *loops; loops++) {
        print_message("%s: %s\n", (*loops)->name,
                      (*loops)->is_usable() ? "run" : "not on this CPU");
        if ((*loops)->is_usable())
            check_loops(*loops);
    }
}

TEST(a_pattern_is_the_same_however_it_is_cut)
{
    uint64_t seed = 2;
    unsigned char *whole = calloc(WORDS, 32), *pieces = calloc(WORDS, 32);
    for (int i = 0; i < 500; i++) {
        const struct vmb_pattern pattern = any_pattern(&seed);
        const uint64_t first = draw_below(&seed, 100), count = 1 + draw_below(&seed, WORDS);
        const uint64_t cut = draw_below(&seed, count), size = pattern.type->size;
        vmb_pattern_write(&pattern, first, count, whole);
        vmb_pattern_write(&pattern, first, cut, pieces);
        vmb_pattern_write(&pattern, first + cut, count - cut, pieces + cut * size);
        assert_memory_equal(whole, pieces, count * size);
        assert_true(vmb_pattern_matches(&pattern, first, count, whole));
        whole[draw_below(&seed, count) * size] ^= 0x10;
        assert_false(vmb_pattern_matches(&pattern, first, count, whole));
    }
    free(whole);
    free(pieces);
}

TEST(a_refill_writes_the_next_pattern_and_stops_before_a_wrong_element)
{
    uint64_t seed = 3;
    unsigned char *memory = calloc(WORDS, 32);
    for (int i = 0; i < 500; i++) {
        const struct vmb_pattern pattern = any_pattern(&seed), next = vmb_poison_for(pattern);
        const uint64_t first = draw_below(&seed, 100), count = 1 + draw_below(&seed, WORDS);
        const uint64_t wrong = draw_below(&seed, count), size = pattern.type->size;
        vmb_pattern_write(&pattern, first, count, memory);
        assert_int_equal(vmb_pattern_refill(&pattern, &next, first, count, memory), count);
        assert_true(vmb_pattern_matches(&next, first, count, memory));
        memory[wrong * size] ^= 0x10;
        const uint64_t done = vmb_pattern_refill(&next, &pattern, first, count, memory);
        assert_in_range(done, 0, wrong);
        memory[wrong * size] ^= 0x10;
        assert_true(vmb_pattern_matches(&pattern, first, done, memory));
        assert_true(vmb_pattern_matches(&next, first + done, count - done, memory + done * size));
    }
    free(memory);
}

#if LDBL_MANT_DIG == 113
typedef long double binary128;
#else
__extension__ typedef __float128 binary128;
#endif

TEST(a_widened_double_keeps_its_value_and_extra_bits_keep_its_order)
{
    uint64_t seed = 4;
    for (int i = 0; i < 1000; i++) {
        const double real = i ? ldexp((double)(int64_t)draw(&seed), i - 500) : 0;
        uint64_t bits = 0, words[2][2], x87[2];
        memcpy(&bits, &real, sizeof bits);
        for (int half = 0; half < 2; half++) {
            words[0][half] = vmb_widen(VMB_TO_BINARY128, false, bits, half);
            words[1][half] = vmb_widen(VMB_TO_BINARY128, true, bits, half);
            x87[half] = vmb_widen(VMB_TO_X87, false, bits, half);
        }
        binary128 wide[2];
        memcpy(wide, words, sizeof wide);
        assert_true(wide[0] == real);
        if (real > 0)
            assert_true(wide[1] > real && wide[1] < nextafter(real, INFINITY));
        if (LDBL_MANT_DIG == 64)
            assert_memory_equal(x87, &(long double){real}, 10);
    }
}

static int equal_bytes(struct vmb_pattern a, uint64_t a_first, struct vmb_pattern b)
{
    unsigned char left[4096], right[4096];
    int equal = 0;
    vmb_pattern_write(&a, a_first, sizeof left, left);
    vmb_pattern_write(&b, 0, sizeof right, right);
    for (size_t i = 0; i < sizeof left; i++)
        equal += left[i] == right[i];
    return equal;
}

TEST(shifted_stale_and_misrouted_data_differs)
{
    const struct vmb_type *type = vmb_type(VMB_TYPE_BYTE);
    const struct vmb_pattern data = vmb_copy_pattern(type, (struct vmb_round){0}, 1, 2);
    const struct vmb_pattern others[] = {
        vmb_copy_pattern(type, (struct vmb_round){.seed = 1}, 1, 2),
        vmb_copy_pattern(type, (struct vmb_round){.number = 1}, 1, 2),
        vmb_copy_pattern(type, (struct vmb_round){0}, 2, 1),
        vmb_copy_pattern(type, (struct vmb_round){0}, 1, 3)};
    for (size_t i = 0; i < 4; i++)
        assert_in_range(equal_bytes(others[i], 0, data), 0, 48); /* 16 by chance */
    for (unsigned power = 0; power <= 44; power++)
        assert_in_range(equal_bytes(data, UINT64_C(1) << power, data), 0, 48);
    assert_int_equal(equal_bytes(vmb_poison_for(data), 0, data), 0);
}

#define SPECIAL_CLASS(x)                                                                           \
    (isnan(x)                        ? 1                                                           \
     : isinf(x)                      ? 2                                                           \
     : fpclassify(x) == FP_SUBNORMAL ? 4                                                           \
     : (x) != 0                      ? 8                                                           \
     : signbit(x)                    ? 16                                                          \
                                     : 32)

static unsigned class_of_first_number(struct vmb_pattern pattern, uint64_t index)
{
    union {
        float single;
        double wide;
        long double widest;
        int64_t integer;
        unsigned char bytes[VMB_LARGEST_ELEMENT];
    } element;
    vmb_pattern_write(&pattern, index, 1, &element);
    if (pattern.type->number != VMB_NUMBER_REAL) {
        const int64_t n = element.integer;
        return n == -1          ? 1
               : n == INT64_MAX ? 2
               : n == INT64_MIN ? 16
               : n == 0         ? 32
               : n >> 32        ? 8
                                : 4;
    }
    if (pattern.type->number_size == sizeof(float))
        return SPECIAL_CLASS(element.single);
    if (pattern.type->number_size == sizeof(double))
        return SPECIAL_CLASS(element.wide);
    /* An ordinary one has more bits than a double. */
    return SPECIAL_CLASS(element.widest) == 8 &&
                   (double)frexpl(element.widest, &(int){0}) == frexpl(element.widest, &(int){0})
               ? 0
               : SPECIAL_CLASS(element.widest);
}

TEST(short_copies_meet_every_special_value)
{
    const enum vmb_type_id ids[] = {VMB_TYPE_FLOAT,       VMB_TYPE_DOUBLE,
                                    VMB_TYPE_LONG_DOUBLE, VMB_TYPE_C_FLOAT_COMPLEX,
                                    VMB_TYPE_DOUBLE_INT,  VMB_TYPE_INT64_T};
    for (uint64_t trial = 0; trial < 60; trial++) {
        const struct vmb_type *type = vmb_type(ids[trial % 6]);
        const uint64_t count = 1 + trial / 6;
        unsigned met = 0;
        for (uint64_t i = 0; i < vmb_rounds_for_copy(type, count) * count; i++)
            met |= class_of_first_number(
                vmb_copy_pattern(type, (struct vmb_round){.seed = trial, .number = i / count}, 0,
                                 1),
                i % count);
        assert_int_equal(met, 63);
    }
}

TEST(later_rounds_keep_the_shortest_blocks_apart)
{
    double values[300];
    for (int block = 0; block < 300; block++) {
        const struct vmb_pattern pattern =
            vmb_copy_pattern(vmb_type(VMB_TYPE_DOUBLE), (struct vmb_round){.number = 8}, block, 0);
        vmb_pattern_write(&pattern, 0, 1, &values[block]);
        for (int earlier = 0; earlier < block; earlier++)
            assert_true(values[earlier] != values[block]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_loop_agrees_with_the_scalar_definition),
        cmocka_unit_test(a_pattern_is_the_same_however_it_is_cut),
        cmocka_unit_test(a_refill_writes_the_next_pattern_and_stops_before_a_wrong_element),
        cmocka_unit_test(a_widened_double_keeps_its_value_and_extra_bits_keep_its_order),
        cmocka_unit_test(shifted_stale_and_misrouted_data_differs),
        cmocka_unit_test(short_copies_meet_every_special_value),
        cmocka_unit_test(later_rounds_keep_the_shortest_blocks_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
