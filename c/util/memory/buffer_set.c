#include "memory/buffer_set.h"

#include "base/activity.h"
#include "base/heap.h"
#include "base/sizes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEVICE_ALIGNMENT 256

static uint64_t page_bytes(void)
{
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t offset_of(const struct vmb_buffer_rules *rules, const struct vmb_buffer_need *need)
{
    return need->is_received ? rules->receive_offset : rules->send_offset;
}

/* From one place in a cycle to the next. Short buffers lie closer than a page, or a cycle would
 * touch too little of its memory to clear a cache. */
static uint64_t stride_of(const struct vmb_buffer_rules *rules, uint64_t bytes)
{
    const uint64_t unit = bytes < page_bytes() ? DEVICE_ALIGNMENT : page_bytes();
    const uint64_t guards = rules->is_checked ? 2 * VMB_GUARD_BYTES : 0;
    return vmb_size_sum(vmb_size_sum(vmb_max(bytes, 1), guards), unit - 1) / unit * unit;
}

/* The room in which one buffer of the kind lies, after its offset. */
static uint64_t room_of(const struct vmb_buffer_rules *rules, const struct vmb_needs *most,
                        size_t kind)
{
    const struct vmb_buffer_need *need = &most->buffers[kind];
    if (rules->life != VMB_CYCLING_BUFFERS || need->is_fixed)
        return need->bytes;
    uint64_t cycling = 0;
    for (size_t i = 0; i < VMB_BUFFER_KINDS; i++) {
        if (!most->buffers[i].is_fixed && most->buffers[i].bytes > 0)
            cycling += most->buffers[i].copies * rules->instances;
    }
    const uint64_t share = need->bytes > 0 ? rules->cycle_bytes / vmb_max(cycling, 1) : 0;
    return vmb_max(share, vmb_size_product(2, stride_of(rules, need->bytes)));
}

uint64_t vmb_buffer_set_footprint(const struct vmb_buffer_rules *rules,
                                  const struct vmb_needs *most)
{
    uint64_t total = most->other_bytes;
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        const struct vmb_buffer_need *need = &most->buffers[kind];
        const uint64_t each =
            vmb_size_sum(room_of(rules, most, kind), offset_of(rules, need) + 2 * page_bytes());
        total = vmb_size_sum(total, vmb_size_product(each, need->copies));
    }
    return vmb_size_product(total, rules->instances);
}

static uint64_t count_of(const struct vmb_buffer_set *set, size_t kind)
{
    return set->most.buffers[kind].copies * set->rules.instances;
}

static void hand_out(struct vmb_buffer_set *set, size_t kind, uint64_t index, uint64_t place)
{
    const struct vmb_buffer *whole = &set->whole[kind][index];
    const struct vmb_buffer_need *need = &set->most.buffers[kind];
    const uint64_t start = offset_of(&set->rules, need) + place;
    struct vmb_buffer *part = &set->part[kind][index];
    *part = (struct vmb_buffer){.workspace = set->workspace,
                                .data = whole->data + start,
                                .mpi = whole->mpi + start,
                                .bytes = part->bytes,
                                .capacity = whole->capacity - start,
                                .is_unguarded = set->rules.life != VMB_SAME_BUFFERS &&
                                                !need->is_fixed && !set->rules.is_checked};
}

static bool allocate(struct vmb_buffer_set *set, size_t kind, uint64_t index, uint64_t room)
{
    const uint64_t offset = offset_of(&set->rules, &set->most.buffers[kind]);
    if (!vmb_buffer_allocate(&set->whole[kind][index], set->workspace, vmb_size_sum(room, offset)))
        return false;
    hand_out(set, kind, index, 0);
    return true;
}

void vmb_buffer_set_open(struct vmb_buffer_set *set, struct vmb_buffer_rules rules,
                         const struct vmb_needs *most, struct vmb_workspace *workspace)
{
    *set = (struct vmb_buffer_set){.rules = rules, .workspace = workspace, .most = *most};
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        const uint64_t count = count_of(set, kind);
        set->whole[kind] = vmb_allocate(count, sizeof(struct vmb_buffer));
        set->part[kind] = vmb_allocate(count, sizeof(struct vmb_buffer));
        for (uint64_t i = 0; i < count && workspace->error->code == VMB_OK; i++)
            allocate(set, kind, i, room_of(&rules, most, kind));
    }
}

void vmb_buffer_set_close(struct vmb_buffer_set *set)
{
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        for (uint64_t i = 0; i < count_of(set, kind); i++)
            vmb_buffer_release(&set->whole[kind][i]);
        free(set->whole[kind]);
        free(set->part[kind]);
    }
}

struct vmb_buffer *vmb_buffers_of(const struct vmb_buffer_set *set, size_t kind, uint64_t instance)
{
    return set->part[kind] + instance * set->most.buffers[kind].copies;
}

static void clear(const struct vmb_buffer *whole)
{
    const uint64_t step = vmb_min(whole->capacity, VMB_CHUNK_BYTES);
    const void *zeros = memset(whole->workspace->scratch, 0, step);
    for (uint64_t done = 0; done < whole->capacity; done += step) {
        vmb_buffer_write(whole, (int64_t)done, vmb_min(step, whole->capacity - done), zeros);
        vmb_activity_progress();
    }
}

typedef void buffer_step(struct vmb_buffer_set *set, size_t kind, uint64_t index);

/* Of those that the current case uses. */
static void for_each_moving(struct vmb_buffer_set *set, buffer_step *step)
{
    for (size_t kind = 0; kind < VMB_BUFFER_KINDS; kind++) {
        const struct vmb_buffer_need *need = &set->most.buffers[kind];
        for (uint64_t i = 0; !need->is_fixed && i < count_of(set, kind); i++) {
            if (i % need->copies < set->now.buffers[kind].copies)
                step(set, kind, i);
        }
    }
}

static void release(struct vmb_buffer_set *set, size_t kind, uint64_t index)
{
    vmb_buffer_release(&set->whole[kind][index]);
}

/* The calls cannot go on without the memory, and other ranks may be in them already. */
static void renew(struct vmb_buffer_set *set, size_t kind, uint64_t index)
{
    if (!allocate(set, kind, index, set->now.buffers[kind].bytes))
        quick_exit(vmb_status_of(VMB_OUT_OF_MEMORY));
    if (!set->rules.is_checked)
        clear(&set->whole[kind][index]);
}

static void advance(struct vmb_buffer_set *set, size_t kind, uint64_t index)
{
    const uint64_t stride = stride_of(&set->rules, set->now.buffers[kind].bytes);
    const uint64_t places = room_of(&set->rules, &set->most, kind) / stride;
    hand_out(set, kind, index, set->moves % places * stride);
}

static void guard(struct vmb_buffer_set *set, size_t kind, uint64_t index)
{
    vmb_buffer_guard(&set->part[kind][index]);
}

static void empty(struct vmb_buffer_set *set, size_t kind, uint64_t index)
{
    set->part[kind][index].bytes = 0;
    if (set->rules.life == VMB_CYCLING_BUFFERS && !set->rules.is_checked)
        clear(&set->whole[kind][index]);
}

void vmb_buffer_set_start_case(struct vmb_buffer_set *set, const struct vmb_needs *needs)
{
    set->now = *needs;
    set->moves = 0;
    for_each_moving(set, empty);
    vmb_buffer_set_move(set);
}

/* All are freed first, so that one buffer's old address may become another's. */
void vmb_buffer_set_move(struct vmb_buffer_set *set)
{
    if (set->rules.life == VMB_FRESH_BUFFERS)
        for_each_moving(set, release);
    for_each_moving(set, set->rules.life == VMB_FRESH_BUFFERS ? renew : advance);
    for_each_moving(set, guard);
    set->moves++;
}
