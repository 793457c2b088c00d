#include "check/region.h"

#include "base/sizes.h"
#include "check/on_device.h"

#include <time.h>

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

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void begin_group(struct vmb_workspace *workspace)
{
    workspace->seconds -= now();
    workspace->is_in_group = true;
    workspace->gathers = workspace->placement.check_in_place;
}

static void end_group(struct vmb_workspace *workspace)
{
    workspace->is_in_group = workspace->gathers = false;
    workspace->seconds += now();
}

void vmb_fill_together(struct vmb_workspace *workspace, void (*fills)(const void *context),
                       const void *context)
{
    if (workspace->is_in_group) {
        fills(context);
        return;
    }
    begin_group(workspace);
    fills(context);
    vmb_batch_fill(&workspace->batch, &workspace->placement, workspace->error);
    end_group(workspace);
}

/* Kernels only say whether anything differs. If so, the host makes the same checks to say what, and
 * so both paths give the same report. */
bool vmb_check_together(struct vmb_workspace *workspace, struct vmb_verdict *verdict,
                        bool (*checks)(const void *context), const void *context)
{
    if (workspace->is_in_group)
        return checks(context);
    begin_group(workspace);
    const struct vmb_verdict before = *verdict;
    bool is_right = checks(context);
    if (!vmb_batch_matches(&workspace->batch, &workspace->placement, workspace->error)) {
        *verdict = before;
        workspace->gathers = workspace->has_seen_difference = false;
        is_right = checks(context) && workspace->has_seen_difference;
        if (!workspace->has_seen_difference)
            vmb_report_late_data("device memory", verdict);
    }
    end_group(workspace);
    return is_right;
}

static void settle(struct vmb_region region, const struct vmb_type *type)
{
    const struct vmb_workspace *workspace = region.buffer->workspace;
    const struct vmb_memory *memory = workspace->placement.memory;
    if (memory->start_settling &&
        memory->start_settling(region.buffer->data + region.offset, region.count * type->size,
                               workspace->error))
        memory->wait(workspace->error);
}

/* The arguments of one fill or check. */
struct job {
    struct vmb_region region;
    struct vmb_expectation expected;
    const char *what;
    struct vmb_verdict *verdict;
};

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

static void fill_region(const void *context)
{
    const struct job *job = context;
    const struct vmb_region region = job->region;
    const struct vmb_pattern *pattern = job->expected.pattern;
    if (region.buffer->workspace->gathers && vmb_add_region(region, job->expected))
        return;
    fill_from_host(region, pattern);
    vmb_stage_out(region.buffer, region.offset, region.count * pattern->type->size);
    settle(region, pattern->type);
}

void vmb_fill(struct vmb_region region, const struct vmb_pattern *pattern)
{
    vmb_fill_together(region.buffer->workspace, fill_region,
                      &(struct job){.region = region, .expected.pattern = pattern});
}

static void fill_guards(const void *context)
{
    const struct vmb_buffer *buffer = context;
    (buffer->workspace->gathers ? vmb_add_guards : vmb_buffer_guard)(buffer);
}

void vmb_fill_guards(const struct vmb_buffer *buffer)
{
    vmb_fill_together(buffer->workspace, fill_guards, buffer);
}

void vmb_overwrite(struct vmb_region region, const struct vmb_pattern *pattern)
{
    const struct vmb_pattern poison = vmb_poison_for(*pattern);
    const uint64_t cut = region.count - vmb_min(region.count, 512);
    vmb_fill(part_of(region, poison.type, cut, region.count), &poison);
    vmb_fill(part_of(region, poison.type, 0, cut), &poison);
}

static bool check_region(const void *context)
{
    const struct job *job = context;
    const struct vmb_region region = job->region;
    const struct vmb_type *type = job->expected.pattern->type;
    vmb_verdict_pass(job->verdict, region.count * type->size);
    if (region.buffer->workspace->gathers && vmb_add_region(region, job->expected))
        return true;
    vmb_stage_in(region.buffer, region.offset, region.count * type->size);
    const bool is_right = vmb_compare_on_host(region, job->expected, job->what, job->verdict);
    settle(region, type);
    return is_right;
}

bool vmb_check_with_holes(struct vmb_region region, const struct vmb_pattern *pattern,
                          const struct vmb_layout *layout, const struct vmb_pattern *holes,
                          const char *what, struct vmb_verdict *verdict)
{
    return vmb_check_together(region.buffer->workspace, verdict, check_region,
                              &(struct job){region, {pattern, holes, layout}, what, verdict});
}

bool vmb_check(struct vmb_region region, const struct vmb_pattern *pattern, const char *what,
               struct vmb_verdict *verdict)
{
    return vmb_check_with_holes(region, pattern, NULL, NULL, what, verdict);
}

bool vmb_can_refill(const struct vmb_workspace *workspace)
{
    return workspace->placement.memory->is_host;
}

bool vmb_check_and_refill(struct vmb_region region, const struct vmb_pattern *pattern,
                          const struct vmb_pattern *next, const char *what,
                          struct vmb_verdict *verdict)
{
    const uint64_t done = vmb_pattern_refill(pattern, next, region.first, region.count,
                                             region.buffer->data + region.offset);
    vmb_verdict_pass(verdict, done * pattern->type->size);
    if (done == region.count)
        return true;
    if (vmb_check(part_of(region, pattern->type, done, region.count), pattern, what, verdict))
        vmb_report_late_data(what, verdict);
    return false;
}

static bool check_guards(const void *context)
{
    const struct job *job = context;
    const struct vmb_buffer *buffer = job->region.buffer;
    if (!buffer->workspace->gathers)
        return vmb_compare_guard_on_host(buffer, -VMB_GUARD_BYTES, job->what, job->verdict) &&
               vmb_compare_guard_on_host(buffer, (int64_t)buffer->bytes, job->what, job->verdict);
    vmb_add_guards(buffer);
    return true;
}

bool vmb_check_guards(const struct vmb_buffer *buffer, const char *what,
                      struct vmb_verdict *verdict)
{
    return vmb_check_together(
        buffer->workspace, verdict, check_guards,
        &(struct job){.region.buffer = buffer, .what = what, .verdict = verdict});
}
