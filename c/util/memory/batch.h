/* Gathers pieces of buffers, and fills or compares them all with one launch and one wait. */
#pragma once

#include "memory/memory.h"

struct vmb_list {
    void *items;
    uint64_t count, capacity;
};

/* Starts zeroed. */
struct vmb_batch {
    struct vmb_list pieces, extras, stretches;
    uint64_t blocks;
    const struct vmb_segment *segments; /* the last list among the extras... */
    uint64_t segments_at;               /* ...and its place */
    unsigned char *on_device;
    uint64_t device_bytes, differs;
};

/* `staged` is the address of the piece's copy for MPI, or its own. */
void vmb_batch_add(struct vmb_batch *batch, const struct vmb_piece *piece, unsigned char *staged);
/* Spells out the last piece: it holds `bytes`, apart from the bits of `ignored` unless that is
 * NULL.
 */
void vmb_batch_spell(struct vmb_batch *batch, const void *bytes, const void *ignored);

/* Both empty the batch. A failed memory operation counts as a match. */
void vmb_batch_fill(struct vmb_batch *batch, const struct vmb_placement *placement,
                    struct vmb_error *error);
bool vmb_batch_matches(struct vmb_batch *batch, const struct vmb_placement *placement,
                       struct vmb_error *error);
void vmb_batch_free(struct vmb_batch *batch, const struct vmb_placement *placement);
