#include "memory/batch.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <stdlib.h>
#include <string.h>

/* Adjacent pieces, which are staged and settled as one. */
struct stretch {
    unsigned char *address, *staged;
    uint64_t bytes;
};

/* Returns `count` new items, zeroed. */
static void *append(struct vmb_list *list, uint64_t count, size_t size)
{
    if (list->count + count > list->capacity) {
        list->capacity = 2 * (list->count + count);
        list->items = vmb_reallocate(list->items, list->capacity, size);
    }
    list->count += count;
    return memset((char *)list->items + (list->count - count) * size, 0, count * size);
}

static void add_stretch(struct vmb_list *stretches, struct stretch added)
{
    if (stretches->count > 0) {
        struct stretch *last = (struct stretch *)stretches->items + stretches->count - 1;
        if (added.address >= last->address && added.address <= last->address + last->bytes) {
            const uint64_t start = (uint64_t)(added.address - last->address);
            last->bytes = vmb_max(last->bytes, start + added.bytes);
            return;
        }
    }
    *(struct stretch *)append(stretches, 1, sizeof added) = added;
}

/* The blocks of a collective all have the same list. */
static uint64_t place_of_segments(struct vmb_batch *batch, const struct vmb_layout *layout)
{
    const uint64_t bytes = layout->count * sizeof *layout->list;
    if (batch->segments != layout->list) {
        batch->segments = layout->list;
        batch->segments_at = batch->extras.count;
        memcpy(append(&batch->extras, bytes / 8, 8), layout->list, bytes);
    }
    return batch->segments_at;
}

void vmb_batch_add(struct vmb_batch *batch, const struct vmb_piece *piece, unsigned char *staged)
{
    if (batch->pieces.count == 0)
        append(&batch->extras, 1, 8);
    struct vmb_piece *own = append(&batch->pieces, 1, sizeof *own);
    *own = *piece;
    own->blocks_before = batch->blocks;
    own->layout.list = NULL;
    if (piece->layout.list)
        own->segments_at = place_of_segments(batch, &piece->layout);
    batch->blocks += (piece->end - 1) / (8 * VMB_BLOCK_WORDS) + 1 - vmb_first_block_of(piece);
    add_stretch(&batch->stretches,
                (struct stretch){piece->address, staged, piece->end - piece->start});
}

void vmb_batch_spell(struct vmb_batch *batch, const void *bytes, const void *ignored)
{
    struct vmb_piece *piece = (struct vmb_piece *)batch->pieces.items + batch->pieces.count - 1;
    const uint64_t lead = piece->start % 8, length = piece->end - piece->start;
    piece->spelled_at = batch->extras.count;
    unsigned char *pairs = append(&batch->extras, 2 * ((lead + length + 7) / 8), 8);
    for (uint64_t i = 0; i < length; i++) {
        unsigned char *to = pairs + (lead + i) / 8 * 16 + (lead + i) % 8;
        to[0] = ((const unsigned char *)bytes)[i];
        to[8] = ignored ? ((const unsigned char *)ignored)[i] : 0;
    }
}

static bool make_room(struct vmb_batch *batch, const struct vmb_memory *memory, uint64_t bytes,
                      struct vmb_error *error)
{
    if (bytes <= batch->device_bytes)
        return true;
    if (batch->on_device)
        memory->release(batch->on_device);
    batch->on_device = memory->allocate(2 * bytes, error);
    batch->device_bytes = batch->on_device ? 2 * bytes : 0;
    return batch->on_device;
}

/* The extras go first, and the pieces follow them in the same copy. */
static bool start_kernel(struct vmb_batch *batch, const struct vmb_memory *memory, bool compares,
                         struct vmb_error *error)
{
    const uint64_t extras = 8 * batch->extras.count;
    const uint64_t pieces = batch->pieces.count * sizeof(struct vmb_piece);
    memcpy(append(&batch->extras, pieces / 8, 8), batch->pieces.items, pieces);
    if (!make_room(batch, memory, extras + pieces, error) ||
        !memory->start_copy(batch->on_device, batch->extras.items, extras + pieces, error))
        return false;
    const struct vmb_piece_task task = {.pieces = (const void *)(batch->on_device + extras),
                                        .count = batch->pieces.count,
                                        .blocks = batch->blocks,
                                        .extras = (void *)batch->on_device};
    return (compares ? memory->start_compare : memory->start_fill)(task, error);
}

static void start_staging(const struct vmb_batch *batch, const struct vmb_placement *placement,
                          bool is_inward, struct vmb_error *error)
{
    const struct stretch *all = batch->stretches.items;
    for (uint64_t i = 0; placement->staged && i < batch->stretches.count; i++)
        placement->memory->start_copy(is_inward ? all[i].address : all[i].staged,
                                      is_inward ? all[i].staged : all[i].address, all[i].bytes,
                                      error);
}

static bool finish(struct vmb_batch *batch, const struct vmb_memory *memory,
                   struct vmb_error *error)
{
    const struct stretch *all = batch->stretches.items;
    for (uint64_t i = 0; memory->start_settling && i < batch->stretches.count; i++)
        memory->start_settling(all[i].address, all[i].bytes, error);
    batch->pieces.count = batch->extras.count = batch->stretches.count = batch->blocks = 0;
    batch->segments = NULL;
    return memory->wait(error);
}

void vmb_batch_fill(struct vmb_batch *batch, const struct vmb_placement *placement,
                    struct vmb_error *error)
{
    if (batch->pieces.count == 0)
        return;
    start_kernel(batch, placement->memory, false, error);
    start_staging(batch, placement, false, error);
    finish(batch, placement->memory, error);
}

bool vmb_batch_matches(struct vmb_batch *batch, const struct vmb_placement *placement,
                       struct vmb_error *error)
{
    const struct vmb_memory *memory = placement->memory;
    if (batch->pieces.count == 0)
        return true;
    start_staging(batch, placement, true, error);
    if (start_kernel(batch, memory, true, error))
        memory->start_copy(&batch->differs, batch->on_device, sizeof batch->differs, error);
    return !finish(batch, memory, error) || error->code != VMB_OK || !batch->differs;
}

void vmb_batch_free(struct vmb_batch *batch, const struct vmb_placement *placement)
{
    if (batch->on_device)
        placement->memory->release(batch->on_device);
    free(batch->pieces.items);
    free(batch->extras.items);
    free(batch->stretches.items);
}
