#include "check/self_test.h"

/* Whole blocks and a ragged end, for which the kernels have different paths. */
#define TRIAL_BYTES (UINT64_C(4) * 8 * VMB_BLOCK_WORDS + 3)

static void flip_byte(const struct vmb_buffer *buffer, uint64_t offset)
{
    unsigned char byte = 0;
    vmb_buffer_read(buffer, (int64_t)offset, 1, &byte);
    byte ^= 1;
    vmb_buffer_write(buffer, (int64_t)offset, 1, &byte);
}

bool vmb_finds_planted_bytes(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern)
{
    const struct vmb_region region = vmb_whole(buffer, pattern->type);
    const uint64_t offsets[] = {0, buffer->bytes / 2 + 5, region.count * pattern->type->size - 1};
    struct vmb_verdict clean = {0};
    bool is_right = vmb_check(region, pattern, "buffer", &clean);
    for (size_t i = 0; i < VMB_LENGTH(offsets); i++) {
        struct vmb_verdict verdict = {0};
        flip_byte(buffer, offsets[i]);
        is_right &= !vmb_check(region, pattern, "buffer", &verdict) &&
                    verdict.mismatch.wrong_elements == 1 &&
                    verdict.mismatch.index == (int64_t)(offsets[i] / pattern->type->size);
        flip_byte(buffer, offsets[i]);
    }
    return is_right;
}

void vmb_test_checks(struct vmb_workspace *workspace)
{
    const struct vmb_pattern pattern =
        vmb_copy_pattern(vmb_type(VMB_TYPE_BYTE), (struct vmb_round){0}, 0, 1);
    const struct vmb_placement *placement = &workspace->placement;
    struct vmb_buffer buffer = {0};
    if (vmb_buffer_allocate(&buffer, workspace, TRIAL_BYTES)) {
        vmb_buffer_use(&buffer, TRIAL_BYTES);
        vmb_fill(vmb_whole(&buffer, pattern.type), &pattern);
        if (!vmb_finds_planted_bytes(&buffer, &pattern))
            vmb_fail(workspace->error, VMB_RUNTIME,
                     "VMB's own check of %s memory does not work here: it cannot tell right data "
                     "from data with a planted wrong byte%s",
                     placement->memory->name,
                     placement->check_in_place ? "; try --check-on host" : "");
    }
    vmb_buffer_release(&buffer);
}
