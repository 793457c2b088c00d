/* The POSIX checks against files that are damaged by hand. */
#include "unit.h"

#include "posix.h"

#include <string.h>
#include <unistd.h>

#define OFFSET ((UINT64_C(1) << 32) + 4096)

struct fixture {
    struct io_scratch scratch;
    struct vmb_error error;
    struct io_posix posix;
    struct io_placement placement;
    struct io_payload payload;
};

static struct io_payload payload_of(enum vmb_type_id type, uint64_t span)
{
    return (struct io_payload){
        .pattern = vmb_copy_pattern(vmb_type(type), (struct vmb_round){0}, 0, 0), .span = span};
}

static struct io_placement strided_at(uint64_t offset)
{
    return io_arrange((struct io_arrangement){
        .layout = IO_STRIDED, .offset = offset, .bytes = 100, .block = 32, .unit = 1, .ranks = 1});
}

static int set_up(void **state)
{
    static struct fixture fixture;
    fixture =
        (struct fixture){.placement = strided_at(OFFSET), .payload = payload_of(VMB_TYPE_INT, 100)};
    *state = &fixture;
    const struct io_demand demand = {2 * OFFSET, 4096};
    if (!io_scratch_create(&fixture.scratch, ".", &fixture.error) ||
        !io_scratch_probe(&fixture.scratch, demand, &fixture.error))
        return -1;
    fixture.posix = io_posix_open(&fixture.scratch, &fixture.error);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    io_posix_close(&fixture->posix);
    io_scratch_remove(&fixture->scratch);
    return fixture->error.code;
}

static struct vmb_verdict check(struct fixture *fixture, bool is_guarded)
{
    const struct io_aliases aliases = io_aliases(&fixture->placement, IO_VIEW);
    struct vmb_verdict verdict = {0};
    io_posix_check_rest(&fixture->posix, &fixture->placement, &aliases, is_guarded,
                        &fixture->payload, &verdict);
    io_posix_check(&fixture->posix, &fixture->placement, 0, &fixture->payload, &verdict);
    return verdict;
}

static void flip(const struct fixture *fixture, uint64_t position)
{
    unsigned char byte = 0;
    assert_int_equal(pread(fixture->posix.descriptor, &byte, 1, (off_t)position), 1);
    byte ^= 1;
    assert_int_equal(pwrite(fixture->posix.descriptor, &byte, 1, (off_t)position), 1);
}

TEST(every_changed_byte_is_found_at_its_offset)
{
    struct fixture *fixture = *state;
    io_posix_write(&fixture->posix, &fixture->placement, 0, &fixture->payload);
    io_posix_guard(&fixture->posix, &fixture->placement);
    const uint64_t start = OFFSET - IO_MARGIN_BYTES - (fixture->scratch.tells_holes ? 100 : 0);
    for (uint64_t at = start; at < io_posix_size(&fixture->posix); at++) {
        assert_int_equal(check(fixture, true).outcome, VMB_PASSED);
        flip(fixture, at);
        const struct vmb_verdict verdict = check(fixture, true);
        assert_int_equal(verdict.outcome, VMB_FAILED);
        assert_int_equal(verdict.mismatch.index, at);
        flip(fixture, at);
    }
}

TEST(a_file_of_the_wrong_size_fails)
{
    struct fixture *fixture = *state;
    io_posix_write(&fixture->posix, &fixture->placement, 0, &fixture->payload);
    io_posix_resize(&fixture->posix, fixture->placement.end + 1);
    assert_string_equal(check(fixture, false).mismatch.what, "size of the file");
}

TEST(a_copy_at_an_alias_is_found_even_where_holes_cannot_be_skipped)
{
    struct fixture *fixture = *state;
    const struct io_placement alias = strided_at(4096);
    io_posix_write(&fixture->posix, &fixture->placement, 0, &fixture->payload);
    io_posix_write(&fixture->posix, &alias, 0, &fixture->payload);
    for (int pass = 0; pass < 2; pass++) {
        const struct vmb_verdict verdict = check(fixture, false);
        assert_non_null(strstr(verdict.mismatch.what, "went to offset 4096, as if cut to 32 bits"));
        fixture->scratch.tells_holes = false;
    }
}

TEST(a_payload_has_its_segments_in_order_and_no_padding)
{
    const struct vmb_segment segments[] = {{16, 8}, {0, 0}, {0, 8}};
    const struct vmb_layout layout = {.count = 3, .list = segments};
    struct io_payload payload = payload_of(VMB_TYPE_SHORT_INT, 24);
    struct io_payload_cursor cursor = {0};
    unsigned char memory[24], packed[8];
    payload.layout = &layout;
    vmb_pattern_write(&payload.pattern, 0, 3, memory);
    for (size_t i = 0; i < 3; i += 2) {
        assert_int_equal(io_payload_next(&payload, &cursor, packed, sizeof packed), 6);
        assert_memory_equal(packed, memory + segments[i].offset, 2);
        assert_memory_equal(packed + 2, memory + segments[i].offset + 4, 4);
    }
    assert_int_equal(io_payload_next(&payload, &cursor, packed, sizeof packed), 0);
}

#define WITH_FILE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FILE(every_changed_byte_is_found_at_its_offset),
        WITH_FILE(a_file_of_the_wrong_size_fails),
        WITH_FILE(a_copy_at_an_alias_is_found_even_where_holes_cannot_be_skipped),
        cmocka_unit_test(a_payload_has_its_segments_in_order_and_no_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
