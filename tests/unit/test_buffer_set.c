/* Where buffers lie as they move. */
#include "unit.h"

#include "check/region.h"
#include "memory/buffer_set.h"

#include <unistd.h>

#define CYCLE (UINT64_C(1) << 20)

static const struct vmb_needs needs = {
    .buffers = {{5000, .copies = 1}, {5000, 1, .is_received = true}, {64, 1, .is_fixed = true}}};

struct fixture {
    struct vmb_error error;
    struct vmb_workspace workspace;
    struct vmb_buffer_set set;
};

static void open_set(struct fixture *fixture, struct vmb_buffer_rules rules)
{
    const struct vmb_placement placement = {.memory = &vmb_mapped_host_memory};
    assert_true(vmb_workspace_open(&fixture->workspace, placement, &fixture->error));
    vmb_buffer_set_open(&fixture->set, rules, &needs, &fixture->workspace);
    vmb_buffer_set_start_case(&fixture->set, &needs);
}

static void close_set(struct fixture *fixture)
{
    vmb_buffer_set_close(&fixture->set);
    vmb_workspace_close(&fixture->workspace);
    assert_int_equal(fixture->error.code, VMB_OK);
}

TEST(a_cycle_covers_its_share_of_the_memory_and_comes_round)
{
    struct fixture fixture = {0};
    open_set(&fixture, (struct vmb_buffer_rules){VMB_CYCLING_BUFFERS, CYCLE, .instances = 2});
    const struct vmb_buffer *buffer = vmb_buffers_of(&fixture.set, 1, 1);
    const unsigned char *first = buffer->data, *fixed = vmb_buffers_of(&fixture.set, 2, 0)->data;
    const unsigned char *last = NULL;
    do {
        assert_true(!last || buffer->data >= last + 5000);
        assert_true(buffer->capacity >= 5000);
        assert_int_equal(buffer->data[0] | buffer->data[4999], 0);
        last = buffer->data;
        vmb_buffer_set_move(&fixture.set);
    } while (buffer->data != first);
    assert_in_range(last - first, CYCLE / 8, CYCLE / 4);
    assert_ptr_equal(vmb_buffers_of(&fixture.set, 2, 0)->data, fixed);
    close_set(&fixture);
}

TEST(moved_buffers_keep_their_offsets_lengths_and_guards)
{
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    for (enum vmb_buffer_life life = VMB_CYCLING_BUFFERS; life <= VMB_FRESH_BUFFERS; life++) {
        struct fixture fixture = {0};
        open_set(&fixture, (struct vmb_buffer_rules){life, 0, 3, 40, 1, true});
        for (size_t kind = 0; kind < 2; kind++) {
            struct vmb_buffer *buffer = vmb_buffers_of(&fixture.set, kind, 0);
            vmb_buffer_use(buffer, 4321);
            for (int move = 0; move < 3; move++) {
                vmb_buffer_set_move(&fixture.set);
                assert_int_equal((uintptr_t)buffer->mpi % (page <= 4096 ? page : 256),
                                 kind ? 40 : 3);
                assert_int_equal(buffer->bytes, 4321);
                assert_true(vmb_check_guards(buffer, "buffer", &(struct vmb_verdict){0}));
            }
        }
        close_set(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_covers_its_share_of_the_memory_and_comes_round),
        cmocka_unit_test(moved_buffers_keep_their_offsets_lengths_and_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
