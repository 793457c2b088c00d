#include "check/on_device.h"

#include "base/sizes.h"

/* `piece` has the bytes that count, and their layout. */
static void add_elements(struct vmb_region region, const struct vmb_pattern *pattern,
                         uint64_t first, uint64_t end, struct vmb_piece piece)
{
    const struct vmb_buffer *buffer = region.buffer;
    const uint64_t size = pattern->type->size;
    const uint64_t offset = region.offset + (first - region.first) * size;
    piece.address = buffer->data + offset;
    piece.start = first * size;
    piece.end = end * size;
    piece.layout_start = region.first * size;
    piece.recipe = pattern->words;
    vmb_batch_add(&buffer->workspace->batch, &piece, buffer->mpi + offset);
}

/* Probes take long doubles and a math library, so the host spells them out. */
static void add_pattern(struct vmb_region region, const struct vmb_pattern *pattern,
                        struct vmb_piece piece)
{
    struct vmb_workspace *workspace = region.buffer->workspace;
    const uint64_t end = region.first + region.count, size = pattern->type->size;
    const uint64_t bulk = vmb_min(end, vmb_max(region.first, vmb_pattern_words_from(pattern)));
    if (region.first < bulk) {
        vmb_pattern_write(pattern, region.first, bulk - region.first, workspace->expected);
        for (uint64_t at = 0; at < (bulk - region.first) * size; at += size)
            vmb_ignored_bits(pattern->type, pattern->op, workspace->expected + at,
                             workspace->scratch + at);
        add_elements(region, pattern, region.first, bulk, piece);
        vmb_batch_spell(&workspace->batch, workspace->expected, workspace->scratch);
    }
    if (bulk < end)
        add_elements(region, pattern, bulk, end, piece);
}

static bool has_words(const struct vmb_pattern *pattern)
{
    return vmb_pattern_words_from(pattern) != UINT64_MAX;
}

bool vmb_add_region(struct vmb_region region, struct vmb_expectation expected)
{
    if (!has_words(expected.pattern) || (expected.layout && !has_words(expected.holes)))
        return false;
    if (!expected.layout) {
        add_pattern(region, expected.pattern, (struct vmb_piece){.bytes = VMB_EVERY_BYTE});
        return true;
    }
    add_pattern(region, expected.pattern,
                (struct vmb_piece){.bytes = VMB_DATA_BYTES, .layout = *expected.layout});
    add_pattern(region, expected.holes,
                (struct vmb_piece){.bytes = VMB_HOLE_BYTES, .layout = *expected.layout});
    return true;
}

void vmb_add_guards(const struct vmb_buffer *buffer)
{
    const int64_t offsets[] = {-VMB_GUARD_BYTES, (int64_t)buffer->bytes};
    const struct vmb_guard guard = vmb_guard();
    for (size_t i = 0; i < VMB_LENGTH(offsets); i++) {
        const struct vmb_piece piece = {.address = buffer->data + offsets[i], .end = sizeof guard};
        vmb_batch_add(&buffer->workspace->batch, &piece, buffer->mpi + offsets[i]);
        vmb_batch_spell(&buffer->workspace->batch, guard.bytes, NULL);
    }
}
