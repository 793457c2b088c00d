/* Who checks each rank's part of the file. */
#include "unit.h"

#include "checkers.h"

#include <stdlib.h>

static void expect_fair_choice(const int *node, int ranks, int fullest)
{
    int *checker = malloc((size_t)ranks * sizeof(int)), *load = calloc((size_t)ranks, sizeof(int));
    const int others = ranks - fullest;
    const int most = others == 0 ? 1 : (fullest + others - 1) / others;
    for (int rank = 0; rank < ranks; rank++)
        checker[rank] = -1;
    io_choose_checkers(node, ranks, checker);
    for (int rank = 0; rank < ranks; rank++) {
        assert_in_range(checker[rank], 0, ranks - 1);
        assert_true(checker[rank] != rank || ranks == 1);
        assert_true(node[checker[rank]] != node[rank] || others == 0);
        assert_in_range(++load[checker[rank]], 1, most);
    }
    free(checker);
    free(load);
}

TEST(any_placement_has_every_part_checked_on_another_node)
{
    uint64_t seed = 1;
    int node[40];
    for (int trial = 0; trial < 20000; trial++) {
        const int ranks = 1 + (int)draw_below(&seed, 40);
        const uint64_t nodes = 1 + draw_below(&seed, 6), first = draw_below(&seed, 6);
        int on_node[6] = {0}, fullest = 0;
        for (int rank = 0; rank < ranks; rank++) {
            const uint64_t which = draw_below(&seed, 1 + draw_below(&seed, nodes));
            node[rank] = (int)((first + which) % 6);
            if (++on_node[which] > fullest)
                fullest = on_node[which];
        }
        expect_fair_choice(node, ranks, fullest);
    }
}

TEST(so_have_100000_ranks_in_blocks_or_in_turns)
{
    enum {
        RANKS = 100000
    };
    static int node[RANKS];
    for (int rank = 0; rank < RANKS; rank++)
        node[rank] = rank / 128;
    expect_fair_choice(node, RANKS, 128);
    for (int rank = 0; rank < RANKS; rank++)
        node[rank] = rank % 1000;
    expect_fair_choice(node, RANKS, RANKS / 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_placement_has_every_part_checked_on_another_node),
        cmocka_unit_test(so_have_100000_ranks_in_blocks_or_in_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
