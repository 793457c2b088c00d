/* The user-defined ops against the results that their patterns promise. */
#include "unit.h"

#include "user_ops/algebra.h"

#include <math.h>
#include <string.h>

#define WORDS 120 /* whole elements of every op */
#define RANKS 7
#define MANY_RANKS 100000
#define HOLE 0x55aa55aa55aa55aa

struct vector {
    uint64_t word[WORDS];
};

static struct vector reduced(const struct vmb_user_element *element, uint64_t key, int first,
                             int end)
{
    const struct vmb_user_operands operands = {element, key, first, end, HOLE, RANKS, key};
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
        const struct vmb_user_operands operands = {&element, 9, 0, RANKS, HOLE, RANKS, 9};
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

/* One element of any op. */
struct single {
    uint64_t word[3];
};

static struct single single_of(struct vmb_user_operands operands, int first, int end)
{
    struct single single = {{0}};
    operands.first = first;
    operands.end = end;
    vmb_write_user_operands(&operands, 0, operands.element->extent / 8, single.word);
    return single;
}

static struct single joined(const struct vmb_user_element *element, struct single left,
                            struct single right)
{
    element->op->combine(element, (char *)left.word + element->data_offset,
                         (char *)right.word + element->data_offset, 1);
    return right;
}

static bool is_total(const struct vmb_user_operands *operands, struct single single)
{
    const struct single total = single_of(*operands, 0, MANY_RANKS);
    return memcmp(&single, &total, sizeof total) == 0;
}

/* Whether the total is right with the operands of `ranks` in place of those of [first, end). */
static bool goes_unnoticed(const struct vmb_user_operands *operands, int first, int end,
                           const int *ranks, int count)
{
    struct single parts[4];
    int used = 0;
    if (first > 0)
        parts[used++] = single_of(*operands, 0, first);
    for (int i = 0; i < count; i++)
        parts[used++] = single_of(*operands, ranks[i], ranks[i] + 1);
    if (end < MANY_RANKS)
        parts[used++] = single_of(*operands, end, MANY_RANKS);
    for (int i = 1; i < used; i++)
        parts[0] = joined(operands->element, parts[0], parts[i]);
    return is_total(operands, parts[0]);
}

TEST(the_closed_form_is_the_fold_over_100000_ranks)
{
    for (size_t i = 1; i < VMB_USER_OP_TOTAL; i++) {
        const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[i], NULL, 24);
        for (uint64_t key = 0; key < 8; key++) {
            const struct vmb_user_operands operands = {
                .element = &element, .key = key, .ranks = MANY_RANKS, .turn = key * 14281};
            struct single fold = single_of(operands, 0, 1);
            for (int rank = 1; rank < MANY_RANKS; rank++)
                fold = joined(&element, fold, single_of(operands, rank, rank + 1));
            assert_true(is_total(&operands, fold));
        }
    }
}

TEST(one_element_shows_any_of_100000_ranks_left_out_doubled_replaced_or_swapped)
{
    for (size_t i = 1; i < VMB_USER_OP_TOTAL; i++) {
        const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[i], NULL, 24);
        const uint64_t rounds = vmb_user_op_rounds(element.op, 1, MANY_RANKS);
        const bool is_pivot = strcmp(element.op->name, "pivot") == 0;
        for (int rank = 0; rank < MANY_RANKS; rank++) {
            const uint64_t turn = (uint64_t)rank % rounds;
            const struct vmb_user_operands operands = {
                .element = &element, .key = turn, .ranks = MANY_RANKS, .turn = turn};
            const int next = rank + 1, twice[] = {rank, rank}, swapped[] = {next, rank};
            assert_true(goes_unnoticed(&operands, rank, next, &rank, 1));
            assert_false(goes_unnoticed(&operands, rank, next, NULL, 0));
            assert_true(goes_unnoticed(&operands, rank, next, twice, 2) == is_pivot);
            assert_false(rank > 0 && goes_unnoticed(&operands, rank, next, &(int){rank - 1}, 1));
            if (next == MANY_RANKS)
                continue;
            assert_false(goes_unnoticed(&operands, rank, next, &next, 1));
            assert_true(goes_unnoticed(&operands, rank, next + 1, swapped, 2) ==
                        element.op->commutes);
        }
    }
}

TEST(pivots_win_both_by_magnitude_and_in_ties)
{
    const struct vmb_user_element element = vmb_user_element(&vmb_user_ops[1], NULL, 24);
    int ties = 0;
    for (uint64_t key = 0; key < 100; key++) {
        const struct vmb_user_operands operands = {.element = &element, .key = key, .ranks = 2};
        double pivot[2];
        for (int rank = 0; rank < 2; rank++)
            memcpy(&pivot[rank], single_of(operands, rank, rank + 1).word, sizeof(double));
        ties += fabs(pivot[0]) == fabs(pivot[1]);
    }
    assert_in_range(ties, 10, 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bracketing_gives_the_result_and_order_matters_as_declared),
        cmocka_unit_test(a_pattern_is_the_same_from_any_word_on),
        cmocka_unit_test(the_largest_magnitude_wins_and_then_the_lowest_row),
        cmocka_unit_test(the_closed_form_is_the_fold_over_100000_ranks),
        cmocka_unit_test(
            one_element_shows_any_of_100000_ranks_left_out_doubled_replaced_or_swapped),
        cmocka_unit_test(pivots_win_both_by_magnitude_and_in_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
