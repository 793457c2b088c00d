/* Which bytes of a message are data and which are holes. */
#pragma once

#include <stdint.h>

struct vmb_segment {
    uint64_t offset, bytes;
};

/* `count` segments: those of `list`, sorted and disjoint, or else `block` bytes every `stride`. */
struct vmb_layout {
    uint64_t count;
    const struct vmb_segment *list;
    uint64_t stride, block;
};

struct vmb_segment vmb_layout_segment(const struct vmb_layout *layout, uint64_t index);

/* Copies the data bytes of [offset, offset + bytes). Both pointers stand at `offset`. */
void vmb_layout_copy(const struct vmb_layout *layout, uint64_t offset, uint64_t bytes,
                     const void *from, void *to);
