/* The blocks of collectives and the neighbors on a grid, at rank counts that no launch reaches. */
#include "unit.h"

#include "blocks.h"

#include <stdlib.h>

#define RANKS 11

static const unsigned exchanges[] = {0, VMB_PERSONAL, VMB_ROOT_RECEIVES,
                                     VMB_ROOT_SENDS | VMB_PERSONAL};

static void arrange_all(struct vmb_arrangement *all, unsigned traits, struct vmb_place place)
{
    const struct vmb_collective collective = {.traits = traits};
    const bool in_place = place.in_place;
    for (place.rank = 0; place.rank < RANKS; place.rank++) {
        place.in_place = in_place && (!(traits & VMB_ROOTED) || place.rank == place.root);
        vmb_arrangement_build(&all[place.rank], &collective, &place, NULL);
    }
}

static void assert_sent(const struct vmb_blocks *send, const struct vmb_block *received)
{
    size_t matches = 0;
    for (const struct vmb_block *block = send->block; block < send->block + send->count; block++)
        matches += block->to == received->to && block->count == received->count;
    assert_int_equal(matches, 1);
}

TEST(every_block_received_is_sent_with_the_same_count_and_has_room_of_its_own)
{
    struct vmb_arrangement all[RANKS] = {0};
    uint64_t seed = 1;
    for (int trial = 0; trial < 400; trial++) {
        const struct vmb_place place = {.ranks = RANKS,
                                        .root = (int)draw_below(&seed, RANKS),
                                        .count = 1 + draw_below(&seed, UINT64_C(1) << trial % 40),
                                        .in_place = draw(&seed) & 1,
                                        .uneven = draw(&seed) & 1};
        arrange_all(all, exchanges[draw_below(&seed, VMB_LENGTH(exchanges))], place);
        for (int rank = 0; rank < RANKS; rank++) {
            const struct vmb_blocks *receive = &all[rank].receive;
            uint64_t used = 0;
            for (size_t i = 0; i < receive->count; i++) {
                const struct vmb_block *block = &receive->block[i];
                assert_sent(&all[block->from].send, block);
                assert_true(!block->input || block->input->count == block->count);
                assert_true(block->at + block->count <= receive->extent);
                used += block->count + receive->has_gaps;
            }
            assert_int_equal(used, receive->extent);
        }
    }
    for (int rank = 0; rank < RANKS; rank++)
        vmb_arrangement_free(&all[rank]);
}

TEST(uneven_blocks_have_zero_counts_and_gaps_and_run_backwards)
{
    const struct vmb_place place = {.ranks = 4, .count = 100, .uneven = true};
    struct vmb_arrangement arrangement = {0};
    vmb_arrangement_build(&arrangement, &(struct vmb_collective){0}, &place, NULL);
    const struct vmb_block *block = arrangement.receive.block;
    assert_int_equal(arrangement.receive.extent, 100 + 50 + 0 + 75 + 4);
    for (int i = 0; i < 3; i++)
        assert_int_equal(block[i].at, block[i + 1].at + block[i + 1].count + 1);
    vmb_arrangement_free(&arrangement);
}

TEST(a_grid_wraps_around_and_includes_diagonals)
{
    const int expected[] = {19, 15, 16, 4, 1, 9, 5, 6};
    struct vmb_ranks neighbors = vmb_grid_neighbors((const int[]){4, 5}, 2, 1, 0);
    assert_int_equal(neighbors.count, VMB_LENGTH(expected));
    assert_memory_equal(neighbors.rank, expected, sizeof expected);
    free(neighbors.rank);
    neighbors = vmb_grid_neighbors((const int[]){7, 6, 5}, 3, 2, 101);
    assert_int_equal(neighbors.count, 5 * 5 * 5 - 1);
    free(neighbors.rank);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_received_is_sent_with_the_same_count_and_has_room_of_its_own),
        cmocka_unit_test(uneven_blocks_have_zero_counts_and_gaps_and_run_backwards),
        cmocka_unit_test(a_grid_wraps_around_and_includes_diagonals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
