/* Checks on the host, and through chunks on a memory that faults when it is touched directly. */
#include "check/region.h"
#include "unit.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REMOTE_BYTES (UINT64_C(16) << 20)
#define COUNT (VMB_CHUNK_BYTES / 4 * 2 + 77)

static struct {
    char *hidden, *backing;
    uint64_t largest_copy;
} remote;

static void *allocate_remote(uint64_t bytes, struct vmb_error *error)
{
    (void)error;
    assert_true(bytes <= REMOTE_BYTES);
    remote.hidden = mmap(NULL, REMOTE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    remote.backing = test_calloc(REMOTE_BYTES, 1);
    return remote.hidden;
}

static void release_remote(void *bytes)
{
    munmap(bytes, REMOTE_BYTES);
    test_free(remote.backing);
}

static void *reachable(const void *address)
{
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)remote.hidden;
    return offset < REMOTE_BYTES ? remote.backing + offset : (void *)address;
}

static bool copy_remote(void *to, const void *from, uint64_t bytes, struct vmb_error *error)
{
    (void)error;
    remote.largest_copy = bytes > remote.largest_copy ? bytes : remote.largest_copy;
    memcpy(reachable(to), reachable(from), bytes);
    return true;
}

static const struct vmb_memory remote_memory = {
    .name = "remote", .allocate = allocate_remote, .release = release_remote, .copy = copy_remote};

static void flip(const struct vmb_buffer *buffer, int64_t offset)
{
    unsigned char byte = 0;
    vmb_buffer_read(buffer, offset, 1, &byte);
    byte ^= 1;
    vmb_buffer_write(buffer, offset, 1, &byte);
}

static void check_data(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern)
{
    const struct vmb_region region = vmb_whole(buffer, pattern->type);
    struct vmb_verdict verdict = {0};
    vmb_fill(region, pattern);
    assert_true(vmb_check(region, pattern, "data", &verdict));
    assert_int_equal(verdict.outcome, VMB_PASSED);
    assert_int_equal(verdict.checked_bytes, 4 * COUNT);

    flip(buffer, VMB_CHUNK_BYTES + 5);
    flip(buffer, 4 * COUNT - 1);
    assert_false(vmb_check(region, pattern, "data", &verdict));
    assert_int_equal(verdict.outcome, VMB_FAILED);
    assert_int_equal(verdict.mismatch.index, VMB_CHUNK_BYTES / 4 + 1);
    assert_int_equal(verdict.mismatch.wrong_elements, 2);
    assert_string_not_equal(verdict.mismatch.expected.chars, verdict.mismatch.observed.chars);
    assert_non_null(strstr(verdict.mismatch.inputs, ", "));
}

static void check_guards(const struct vmb_buffer *buffer)
{
    const int64_t offsets[] = {-VMB_GUARD_BYTES, -1, 4 * COUNT, 4 * COUNT + VMB_GUARD_BYTES - 1};
    for (size_t i = 0; i < VMB_LENGTH(offsets); i++) {
        struct vmb_verdict verdict = {0};
        assert_true(vmb_check_guards(buffer, "data", &verdict));
        flip(buffer, offsets[i]);
        assert_false(vmb_check_guards(buffer, "data", &verdict));
        assert_int_equal(verdict.mismatch.index, offsets[i]);
        flip(buffer, offsets[i]);
    }
}

static void check_holes(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern)
{
    const struct vmb_pattern poison = vmb_poison_for(*pattern);
    const struct vmb_layout layout = {.count = 3, .stride = VMB_CHUNK_BYTES - 8, .block = 16};
    const struct vmb_region region = vmb_whole(buffer, pattern->type);
    struct vmb_verdict verdict = {0};
    vmb_fill(region, &poison);
    for (uint64_t at = 0; at < 3 * layout.stride; at += layout.stride)
        vmb_fill((struct vmb_region){buffer, at, at / 4, 4}, pattern);
    assert_true(vmb_check_with_holes(region, pattern, &layout, &poison, "data", &verdict));
    vmb_fill((struct vmb_region){buffer, 16, 4, 1}, pattern);
    assert_false(vmb_check_with_holes(region, pattern, &layout, &poison, "data", &verdict));
    assert_int_equal(verdict.mismatch.index, 4);
    assert_non_null(strstr(verdict.mismatch.inputs, "hole"));
}

static void check_refill(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern)
{
    const struct vmb_pattern next = vmb_poison_for(*pattern);
    const struct vmb_region region = vmb_whole(buffer, pattern->type);
    struct vmb_verdict verdict = {0};
    vmb_fill(region, pattern);
    assert_true(vmb_check_and_refill(region, pattern, &next, "data", &verdict));
    assert_int_equal(verdict.checked_bytes, 4 * COUNT);
    flip(buffer, 70001);
    flip(buffer, 4 * COUNT - 1);
    assert_false(vmb_check_and_refill(region, &next, pattern, "data", &verdict));
    assert_int_equal(verdict.mismatch.index, 17500);
    assert_int_equal(verdict.mismatch.wrong_elements, 2);
}

/* What is expected changes at the second look, which is to the checker as if the data had. */
static void write_zeros_the_second_time(const void *context, uint64_t first, uint64_t count,
                                        void *elements)
{
    int *looks = *(int *const *)context;
    (void)first;
    memset(elements, count > 0 && (*looks)++ == 0, count);
}

static void check_late_data(const struct vmb_buffer *buffer)
{
    const struct vmb_type *type = vmb_type(VMB_TYPE_BYTE);
    int looks = 1, *counter = &looks;
    const struct vmb_pattern pattern =
        vmb_custom_pattern(type, (struct vmb_round){0}, write_zeros_the_second_time, &counter);
    const struct vmb_region region = {.buffer = buffer, .count = 64};
    struct vmb_verdict verdict = {0};
    vmb_fill(region, &pattern);
    assert_true(vmb_check(region, &pattern, "data", &verdict));
    looks = 0;
    assert_false(vmb_check(region, &pattern, "data", &verdict));
    assert_non_null(strstr(verdict.mismatch.what, "right a moment later"));
}

static void check_memory(const struct vmb_memory *memory)
{
    const struct vmb_reduction sum = {vmb_type(VMB_TYPE_INT), VMB_OP_SUM, 3, COUNT};
    const struct vmb_pattern pattern = vmb_reduction_pattern(sum, (struct vmb_round){0}, 0, 3);
    struct vmb_error error = {0};
    struct vmb_workspace workspace;
    struct vmb_buffer buffer;
    assert_true(vmb_workspace_open(
        &workspace, (struct vmb_placement){.memory = memory, .bounce = &vmb_host_memory}, &error));
    assert_true(vmb_buffer_allocate(&buffer, &workspace, 4 * COUNT));
    assert_int_equal((uintptr_t)buffer.data % (uintptr_t)sysconf(_SC_PAGESIZE), 0);
    vmb_buffer_use(&buffer, 4 * COUNT);
    check_data(&buffer, &pattern);
    check_guards(&buffer);
    check_holes(&buffer, &pattern);
    check_late_data(&buffer);
    if (vmb_can_refill(&workspace))
        check_refill(&buffer, &pattern);
    vmb_buffer_release(&buffer);
    vmb_workspace_close(&workspace);
}

TEST(host_memory_is_checked_in_place)
{
    check_memory(&vmb_host_memory);
}

TEST(other_memory_is_reached_only_through_bounded_chunks)
{
    check_memory(&remote_memory);
    assert_int_equal(remote.largest_copy, VMB_CHUNK_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(host_memory_is_checked_in_place),
        cmocka_unit_test(other_memory_is_reached_only_through_bounded_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
