/* The user-defined ops against the results that their patterns promise. */
#include "unit.h"

#include "user_ops/algebra.h"

#include <string.h>

#define WORDS 120 /* whole elements of every op */
#define RANKS 7

struct vector {
    uint64_t word[WORDS];
};

static struct vector reduced(const struct vmb_user_element *element, uint64_t key, int first,
                             int end)
{
    const struct vmb_user_operands operands = {element, key, first, end, 0x55aa55aa55aa55aa};
    struct vector vector;
    vmb_write_user_operands(&operands, 0, WORDS, vector.word);
    return vector;
}

static struct vector combined(const struct vmb_user_element *element, struct vector left,
                              struct vector right)
{
    element->op->combine(element, (char *)left.word + element->data_offset,
                         (char *)right.word + element->data_offset, sizeof left / element->extent);
    return right;
}

static bool same(struct vector a, struct vector b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

TEST(any_bracketing_gives_the_result_and_order_matters_as_declared)
{
    uint64_t seed = 1;
    for (size_t i = 1; i < VMB_USER_OP_TOTAL; i++) {
        const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[i], NULL, 40);
        for (int trial = 0; trial < 200; trial++) {
            const uint64_t key = draw(&seed);
            const int end = 2 + (int)draw_below(&seed, RANKS - 1);
            const int cut = 1 + (int)draw_below(&seed, (uint64_t)end - 1);
            const struct vector left = reduced(&element, key, 0, cut);
            const struct vector right = reduced(&element, key, cut, end);
            const struct vector whole = reduced(&element, key, 0, end);
            assert_true(same(combined(&element, left, right), whole));
            assert_true(same(combined(&element, right, left), whole) == element.op->commutes);
        }
    }
}

TEST(a_pattern_is_the_same_from_any_word_on)
{
    for (size_t i = 1; i < VMB_USER_OP_TOTAL; i++) {
        const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[i], NULL, 40);
        const struct vmb_user_operands operands = {&element, 9, 0, RANKS, 0x55aa55aa55aa55aa};
        struct vector pieces;
        for (uint64_t word = 0; word < WORDS; word++)
            vmb_write_user_operands(&operands, word, 1, &pieces.word[word]);
        assert_true(same(pieces, reduced(&element, 9, 0, RANKS)));
    }
}

TEST(the_largest_magnitude_wins_and_then_the_lowest_row)
{
    struct record {
        double row[2];
        int number;
    } in[] = {{{-3, 1}, 9}, {{2, 1}, 4}, {{-2, 1}, 6}},
      inout[] = {{{2, 7}, 5}, {{-2, 7}, 5}, {{2, 7}, 5}};
    const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[1], NULL, sizeof in[0]);
    element.op->combine(&element, in, inout, 3);
    assert_true(inout[0].number == 9 && inout[0].row[0] == -3 && inout[0].row[1] == 1);
    assert_true(inout[1].number == 4 && inout[2].number == 5 && inout[2].row[1] == 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bracketing_gives_the_result_and_order_matters_as_declared),
        cmocka_unit_test(a_pattern_is_the_same_from_any_word_on),
        cmocka_unit_test(the_largest_magnitude_wins_and_then_the_lowest_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
