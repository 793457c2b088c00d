/* The arithmetic of placements against a file that is laid out byte by byte. */
#include "unit.h"

#include "placement.h"

#define FILE_BYTES 1024

static struct io_placement draw_placement(uint64_t *seed, uint64_t offset)
{
    const uint64_t bytes = 1 + draw_below(seed, 40), block = 1 + draw_below(seed, 50);
    const int ranks = 1 + (int)draw_below(seed, 5);
    return draw_below(seed, 2) ? io_strided(offset, bytes, ranks, block)
                               : io_contiguous(offset, bytes, ranks);
}

TEST(ranks_share_no_byte_and_stretches_tell_data_from_gaps)
{
    for (uint64_t trial = 0, seed = 1; trial < 2000; trial++) {
        const struct io_placement placement = draw_placement(&seed, draw_below(&seed, 100));
        bool is_data[FILE_BYTES] = {0};
        uint64_t end = 0;
        for (uint64_t i = 0; i < placement.ranks * placement.bytes; i++) {
            const uint64_t position =
                io_position(&placement, i / placement.bytes, i % placement.bytes);
            assert_false(is_data[position]);
            is_data[position] = true;
            end = position >= end ? position + 1 : end;
        }
        assert_int_equal(io_end(&placement), end);
        for (uint64_t position = 0; position <= end; position++) {
            const struct io_stretch stretch = io_stretch_at(&placement, position);
            assert_true(stretch.end > position);
            for (uint64_t i = position; i < stretch.end && i < FILE_BYTES; i++)
                assert_int_equal(is_data[i], stretch.is_data);
        }
    }
}

/* Where the standard puts byte `index` of a transfer that is addressed so. */
static uint64_t by_the_standard(const struct io_placement *placement, struct io_address address,
                                uint64_t index)
{
    const uint64_t visible = address.offset + index, block = placement->block;
    if (!placement->strided)
        return address.displacement + visible;
    return address.displacement + visible / block * block * placement->slots + address.lead +
           visible % block;
}

TEST(every_access_addresses_the_same_bytes)
{
    for (uint64_t trial = 0, seed = 2; trial < 2000; trial++) {
        const struct io_placement placement = draw_placement(&seed, draw(&seed) >> 2);
        const uint64_t rank = draw_below(&seed, placement.ranks);
        for (enum io_access access = IO_VIEW; access <= IO_SEEK; access++) {
            const struct io_address address = io_address(&placement, rank, access, 1);
            for (uint64_t i = 0; i < placement.bytes; i++)
                assert_int_equal(by_the_standard(&placement, address, i),
                                 io_position(&placement, rank, i));
        }
    }
}

TEST(an_offset_between_etypes_leaves_its_rest_in_the_view)
{
    const struct io_placement placement = io_contiguous((UINT64_C(1) << 33) + 7, 64, 3);
    const struct io_address address = io_address(&placement, 2, IO_AT, 4);
    assert_int_equal(address.displacement, 3 + 128);
    assert_int_equal(address.offset, (UINT64_C(1) << 31) + 1);
}

TEST(aliases_cut_bytes_and_etypes)
{
    struct io_placement placement = io_contiguous(UINT64_C(11224716512), 8, 1);
    struct io_aliases aliases = io_aliases(&placement, IO_VIEW, 4);
    assert_int_equal(aliases.count, 2);
    assert_int_equal(aliases.item[0].offset, 2634781920);
    assert_int_equal(aliases.item[1].offset, 487298272);

    placement.offset = (UINT64_C(5) << 32) + 8;
    aliases = io_aliases(&placement, IO_AT, 4);
    assert_int_equal(aliases.count, 2);
    assert_int_equal(aliases.item[0].offset, 8);
    assert_int_equal(aliases.item[1].offset, (UINT64_C(1) << 32) + 8);

    placement.offset = INT32_MAX;
    assert_int_equal(io_aliases(&placement, IO_AT, 1).count, 0);
}

TEST(the_end_saturates)
{
    const struct io_placement placement = io_strided(INT64_MAX, INT64_MAX, 1000, 1);
    assert_true(io_end(&placement) == UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_share_no_byte_and_stretches_tell_data_from_gaps),
        cmocka_unit_test(every_access_addresses_the_same_bytes),
        cmocka_unit_test(an_offset_between_etypes_leaves_its_rest_in_the_view),
        cmocka_unit_test(aliases_cut_bytes_and_etypes),
        cmocka_unit_test(the_end_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
