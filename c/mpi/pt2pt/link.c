#include "link.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <stdlib.h>
#include <unistd.h>

static struct pt2pt_lane lane_of(int slots, bool buffer_per_slot)
{
    return (struct pt2pt_lane){.slots = slots, .buffer_count = buffer_per_slot ? slots : slots > 0};
}

struct pt2pt_link pt2pt_outline(const struct vmb_run *run, int window)
{
    const struct pt2pt_settings *settings = run->state;
    const int rank = run->job.rank, pairs = (int)settings->pairs;
    const int second_half = (run->job.ranks + 1) / 2;
    struct pt2pt_link link = {
        .operation = run->program->operation, .peer = MPI_PROC_NULL, .leads = rank < pairs};
    if (!link.leads && (rank < second_half || rank >= second_half + pairs))
        return link;
    const bool both_ways = link.operation->traffic != PT2PT_STREAM;
    const bool buffer_per_slot = settings->buffer_per_slot || run->settings.check.enabled;
    link.peer = link.leads ? rank + second_half : rank - second_half;
    link.out = lane_of(both_ways || link.leads ? window : 0, buffer_per_slot);
    link.in = lane_of(both_ways || !link.leads ? window : 0, buffer_per_slot);
    return link;
}

static uint64_t lane_bytes(const struct pt2pt_lane *lane, uint64_t size)
{
    const uint64_t guard_pages = 2 * (uint64_t)sysconf(_SC_PAGESIZE);
    return vmb_size_sum(vmb_size_product((uint64_t)lane->buffer_count, size + guard_pages),
                        (uint64_t)lane->slots * (sizeof(MPI_Request) + sizeof(MPI_Status)));
}

uint64_t pt2pt_link_bytes(const struct pt2pt_link *outline, uint64_t size)
{
    return vmb_size_sum(lane_bytes(&outline->out, size), lane_bytes(&outline->in, size));
}

static void allocate_lane(struct pt2pt_lane *lane, struct vmb_run *run, uint64_t bytes)
{
    lane->buffer = vmb_allocate((size_t)lane->buffer_count, sizeof *lane->buffer);
    lane->request = vmb_allocate((size_t)lane->slots, sizeof *lane->request);
    lane->status = vmb_allocate((size_t)lane->slots, sizeof *lane->status);
    for (int i = 0; i < lane->buffer_count && run->error.status == VMB_OK; i++) {
        if (vmb_buffer_allocate(&lane->buffer[i], &run->workspace, bytes))
            vmb_buffer_use(&lane->buffer[i], bytes);
    }
}

void pt2pt_link_allocate(struct pt2pt_link *link)
{
    allocate_lane(&link->out, link->run, link->message.span);
    allocate_lane(&link->in, link->run, link->message.span);
}

static void release_lane(struct pt2pt_lane *lane)
{
    for (int i = 0; i < lane->buffer_count; i++)
        vmb_buffer_release(&lane->buffer[i]);
    free(lane->buffer);
    free(lane->request);
    free(lane->status);
}

void pt2pt_link_release(struct pt2pt_link *link)
{
    release_lane(&link->out);
    release_lane(&link->in);
}
