#include "check/region.h"

#include "base/sizes.h"

#include <stdio.h>
#include <string.h>

struct vmb_region vmb_whole(const struct vmb_buffer *buffer, const struct vmb_type *type)
{
    return (struct vmb_region){.buffer = buffer, .count = buffer->bytes / type->size};
}

static struct vmb_region part_of(struct vmb_region region, const struct vmb_type *type,
                                 uint64_t start, uint64_t end)
{
    return (struct vmb_region){region.buffer, region.offset + start * type->size,
                               region.first + start, end - start};
}

struct span {
    uint64_t start, end;
};

/* The elements that the memory's own kernels can take: whole, aligned words of the pattern. */
static struct span kernel_span(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const uint64_t from = vmb_max(region.first, vmb_pattern_words_from(pattern));
    const uint64_t end = (region.first + region.count) / 8 * 8;
    const uintptr_t address = (uintptr_t)(region.buffer->data + region.offset);
    if (!region.buffer->workspace->placement.check_in_place || end < 8 || from > end - 8 ||
        (address - region.first * pattern->type->size) % 8 != 0)
        return (struct span){0, 0};
    return (struct span){(from + 7) / 8 * 8 - region.first, end - region.first};
}

static void fill_from_host(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_workspace *workspace = region.buffer->workspace;
    unsigned char *to = region.buffer->data + region.offset;
    if (workspace->placement.memory->is_host) {
        vmb_pattern_write(pattern, region.first, region.count, to);
        return;
    }
    const uint64_t size = pattern->type->size, step = VMB_CHUNK_BYTES / size;
    for (uint64_t done = 0; done < region.count; done += step) {
        const uint64_t count = vmb_min(step, region.count - done);
        vmb_pattern_write(pattern, region.first + done, count, workspace->chunk);
        vmb_buffer_copy(region.buffer, to + done * size, workspace->chunk, count * size);
    }
}

static void settle(struct vmb_region region, const struct vmb_type *type)
{
    const struct vmb_workspace *workspace = region.buffer->workspace;
    if (workspace->placement.memory->settle)
        workspace->placement.memory->settle(region.buffer->data + region.offset,
                                            region.count * type->size, workspace->error);
}

void vmb_fill(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_workspace *workspace = region.buffer->workspace;
    const struct vmb_type *type = pattern->type;
    const struct span span = kernel_span(region, pattern);
    const struct vmb_region words = part_of(region, type, span.start, span.end);
    if (words.count > 0) {
        fill_from_host(part_of(region, type, 0, span.start), pattern);
        workspace->placement.memory->fill(region.buffer->data + words.offset, &pattern->words,
                                          words.first * type->size / 8,
                                          words.count * type->size / 8, workspace->error);
    }
    fill_from_host(part_of(region, type, span.end, region.count), pattern);
    vmb_stage_out(region.buffer, region.offset, region.count * type->size);
    settle(region, type);
}

void vmb_overwrite(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_pattern poison = vmb_poison_for(*pattern);
    const uint64_t cut = region.count - vmb_min(region.count, 512);
    vmb_fill(part_of(region, poison.type, cut, region.count), &poison);
    vmb_fill(part_of(region, poison.type, 0, cut), &poison);
}

struct comparison {
    const struct vmb_pattern *pattern, *holes;
    const struct vmb_layout *layout;
    uint64_t origin; /* the pattern's index of the region's first element */
    uint64_t wrong, first_wrong;
    bool has_wrong_hole;
    unsigned char expected[VMB_LARGEST_ELEMENT], observed[VMB_LARGEST_ELEMENT];
};

static void write_expected(const struct comparison *comparison, uint64_t first, uint64_t count,
                           const struct vmb_workspace *workspace)
{
    if (!comparison->layout) {
        vmb_pattern_write(comparison->pattern, first, count, workspace->expected);
        return;
    }
    const uint64_t size = comparison->pattern->type->size;
    vmb_pattern_write(comparison->holes, first, count, workspace->expected);
    vmb_pattern_write(comparison->pattern, first, count, workspace->scratch);
    vmb_layout_copy(comparison->layout, (first - comparison->origin) * size, count * size,
                    workspace->scratch, workspace->expected);
}

static void compare_chunk(struct comparison *comparison, uint64_t first, uint64_t count,
                          const unsigned char *observed, const struct vmb_workspace *workspace)
{
    const struct vmb_type *type = comparison->pattern->type;
    const unsigned char *expected = workspace->expected;
    if (!comparison->layout && vmb_pattern_matches(comparison->pattern, first, count, observed))
        return;
    write_expected(comparison, first, count, workspace);
    if (memcmp(expected, observed, count * type->size) == 0)
        return;
    for (uint64_t i = 0; i < count; i++, expected += type->size, observed += type->size) {
        if (memcmp(expected, observed, type->size) == 0 ||
            vmb_elements_equal(type, comparison->pattern->op, expected, observed))
            continue;
        if (comparison->layout)
            comparison->has_wrong_hole |=
                memcmp(expected, workspace->scratch + i * type->size, type->size) != 0;
        if (comparison->wrong++ > 0)
            continue;
        comparison->first_wrong = first + i;
        memcpy(comparison->expected, expected, type->size);
        memcpy(comparison->observed, observed, type->size);
    }
}

static void compare_on_host(struct vmb_region region, struct comparison *comparison)
{
    const struct vmb_workspace *workspace = region.buffer->workspace;
    const uint64_t size = comparison->pattern->type->size, step = VMB_CHUNK_BYTES / size;
    for (uint64_t done = 0; done < region.count; done += step) {
        const uint64_t count = vmb_min(step, region.count - done);
        const unsigned char *observed = region.buffer->data + region.offset + done * size;
        if (!workspace->placement.memory->is_host) {
            vmb_buffer_copy(region.buffer, workspace->chunk, observed, count * size);
            observed = workspace->chunk;
        }
        compare_chunk(comparison, region.first + done, count, observed, workspace);
    }
}

/* Kernels find the first wrong word. From there the host counts and describes, so that both paths
 * give the same report. */
static void compare_with_kernels(struct vmb_region words, struct comparison *comparison)
{
    const struct vmb_workspace *workspace = words.buffer->workspace;
    const struct vmb_type *type = comparison->pattern->type;
    const uint64_t first_word = words.first * type->size / 8;
    uint64_t wrong_words = 0, first_wrong = 0;
    workspace->placement.memory->compare(
        words.buffer->data + words.offset, &comparison->pattern->words, first_word,
        words.count * type->size / 8, &wrong_words, &first_wrong, workspace->error);
    if (wrong_words > 0)
        compare_on_host(
            part_of(words, type, (first_wrong - first_word) * 8 / type->size, words.count),
            comparison);
}

static void report(const struct comparison *comparison, struct vmb_region region, const char *what,
                   struct vmb_verdict *verdict)
{
    const struct vmb_pattern *pattern = comparison->pattern;
    struct vmb_mismatch *mismatch = vmb_verdict_note(verdict, VMB_FAILED, "%s", what);
    if (!mismatch)
        return;
    mismatch->round = pattern->round.number;
    mismatch->index =
        (int64_t)(region.offset / pattern->type->size + comparison->first_wrong - region.first);
    mismatch->wrong_elements = comparison->wrong;
    mismatch->has_wrong_hole = comparison->has_wrong_hole;
    mismatch->expected = vmb_element_text(pattern->type, comparison->expected);
    mismatch->observed = vmb_element_text(pattern->type, comparison->observed);

    unsigned char data[VMB_LARGEST_ELEMENT];
    struct vmb_text inputs = {0};
    vmb_pattern_write(pattern, comparison->first_wrong, 1, data);
    if (memcmp(data, comparison->expected, pattern->type->size) == 0)
        vmb_pattern_describe_inputs(pattern, comparison->first_wrong, &inputs);
    else
        vmb_text_add(&inputs, "none: this is a hole in the datatype");
    snprintf(mismatch->inputs, sizeof mismatch->inputs, "%s", vmb_text_string(&inputs));
    vmb_text_free(&inputs);
}

bool vmb_check_with_holes(struct vmb_region region, const struct vmb_pattern *pattern,
                          const struct vmb_layout *layout, const struct vmb_pattern *holes,
                          const char *what, struct vmb_verdict *verdict)
{
    const struct vmb_type *type = pattern->type;
    struct comparison comparison = {
        .pattern = pattern, .holes = holes, .layout = layout, .origin = region.first};
    vmb_stage_in(region.buffer, region.offset, region.count * type->size);
    const struct span span = layout ? (struct span){0, 0} : kernel_span(region, pattern);
    if (span.end > 0) {
        compare_on_host(part_of(region, type, 0, span.start), &comparison);
        compare_with_kernels(part_of(region, type, span.start, span.end), &comparison);
    }
    compare_on_host(part_of(region, type, span.end, region.count), &comparison);
    settle(region, type);
    vmb_verdict_pass(verdict, region.count * type->size);
    if (comparison.wrong > 0)
        report(&comparison, region, what, verdict);
    return comparison.wrong == 0;
}

bool vmb_check(struct vmb_region region, const struct vmb_pattern *pattern, const char *what,
               struct vmb_verdict *verdict)
{
    return vmb_check_with_holes(region, pattern, NULL, NULL, what, verdict);
}

static bool check_guard(const struct vmb_buffer *buffer, int64_t offset, const char *what,
                        struct vmb_verdict *verdict)
{
    unsigned char guard[VMB_GUARD_BYTES];
    vmb_buffer_read(buffer, offset, sizeof guard, guard);
    uint64_t wrong = 0, first = 0;
    for (uint64_t i = 0; i < sizeof guard; i++) {
        if (guard[i] != vmb_guard_byte(i) && wrong++ == 0)
            first = i;
    }
    if (wrong == 0)
        return true;
    struct vmb_mismatch *mismatch = vmb_verdict_note(verdict, VMB_FAILED, "guard bytes %s the %s",
                                                     offset < 0 ? "before" : "after", what);
    if (mismatch) {
        const unsigned char expected = vmb_guard_byte(first);
        mismatch->index = offset + (int64_t)first;
        mismatch->wrong_elements = wrong;
        mismatch->expected = vmb_element_text(vmb_type(VMB_TYPE_BYTE), &expected);
        mismatch->observed = vmb_element_text(vmb_type(VMB_TYPE_BYTE), &guard[first]);
    }
    return false;
}

bool vmb_check_guards(const struct vmb_buffer *buffer, const char *what,
                      struct vmb_verdict *verdict)
{
    return check_guard(buffer, -VMB_GUARD_BYTES, what, verdict) &&
           check_guard(buffer, (int64_t)buffer->bytes, what, verdict);
}
