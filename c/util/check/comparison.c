#include "check/comparison.h"

#include "base/sizes.h"

#include <stdio.h>
#include <string.h>

struct comparison {
    const struct vmb_pattern *pattern, *holes;
    const struct vmb_layout *layout;
    uint64_t origin; /* the pattern's index of the region's first element */
    uint64_t wrong, first_wrong;
    bool was_late;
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
    if (!comparison->layout) {
        if (vmb_pattern_matches(comparison->pattern, first, count, observed))
            return;
        comparison->was_late = true; /* unless the second look finds it wrong too */
    }
    write_expected(comparison, first, count, workspace);
    if (memcmp(expected, observed, count * type->size) == 0)
        return;
    for (uint64_t i = 0; i < count; i++, expected += type->size, observed += type->size) {
        if (vmb_elements_equal(type, comparison->pattern->op, expected, observed))
            continue;
        if (comparison->wrong++ > 0)
            continue;
        comparison->first_wrong = first + i;
        memcpy(comparison->expected, expected, type->size);
        memcpy(comparison->observed, observed, type->size);
    }
}

static void compare_chunks(struct vmb_region region, struct comparison *comparison)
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

void vmb_report_late_data(const char *what, struct vmb_verdict *verdict)
{
    vmb_verdict_note(verdict, VMB_FAILED,
                     "%s: wrong when first read and right a moment later, so MPI was still writing "
                     "after it had said that it was done",
                     what);
}

bool vmb_compare_on_host(struct vmb_region region, struct vmb_expectation expected,
                         const char *what, struct vmb_verdict *verdict)
{
    struct comparison comparison = {.pattern = expected.pattern,
                                    .holes = expected.holes,
                                    .layout = expected.layout,
                                    .origin = region.first};
    compare_chunks(region, &comparison);
    region.buffer->workspace->has_seen_difference |= comparison.wrong > 0 || comparison.was_late;
    if (comparison.wrong > 0)
        report(&comparison, region, what, verdict);
    else if (comparison.was_late)
        vmb_report_late_data(what, verdict);
    return comparison.wrong == 0 && !comparison.was_late;
}

bool vmb_compare_guard_on_host(const struct vmb_buffer *buffer, int64_t offset, const char *what,
                               struct vmb_verdict *verdict)
{
    const struct vmb_guard expected = vmb_guard();
    struct vmb_guard found;
    vmb_buffer_read(buffer, offset, sizeof found, found.bytes);
    if (memcmp(&found, &expected, sizeof found) == 0)
        return true;
    uint64_t wrong = 0, first = 0;
    for (uint64_t i = 0; i < sizeof found; i++) {
        if (found.bytes[i] != expected.bytes[i] && wrong++ == 0)
            first = i;
    }
    buffer->workspace->has_seen_difference = true;
    struct vmb_mismatch *mismatch = vmb_verdict_note(verdict, VMB_FAILED, "guard bytes %s the %s",
                                                     offset < 0 ? "before" : "after", what);
    if (mismatch) {
        mismatch->index = offset + (int64_t)first;
        mismatch->wrong_elements = wrong;
        mismatch->expected = vmb_element_text(vmb_type(VMB_TYPE_BYTE), &expected.bytes[first]);
        mismatch->observed = vmb_element_text(vmb_type(VMB_TYPE_BYTE), &found.bytes[first]);
    }
    return false;
}
