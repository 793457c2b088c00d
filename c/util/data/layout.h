/* Which bytes of a message are data and which are holes. C, CUDA and HIP all compile this. */
#pragma once

#include "data/mix.h"

struct vmb_segment {
    uint64_t offset, bytes;
};

/* `count` segments: those of `list`, sorted and disjoint, or else `block` bytes every `stride`. */
struct vmb_layout {
    uint64_t count;
    const struct vmb_segment *list;
    uint64_t stride, block;
};

VMB_EVERYWHERE struct vmb_segment vmb_layout_segment(const struct vmb_layout *layout,
                                                     uint64_t index)
{
    const struct vmb_segment strided = {index * layout->stride, layout->block};
    return layout->list ? layout->list[index] : strided;
}

/* The first segment that ends after `offset`. At least `count` if there is none. */
VMB_EVERYWHERE uint64_t vmb_first_segment_past(const struct vmb_layout *layout, uint64_t offset)
{
    if (!layout->list && layout->count > 1)
        return offset < layout->block ? 0 : (offset - layout->block) / layout->stride + 1;
    uint64_t low = 0, high = layout->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        const struct vmb_segment segment = vmb_layout_segment(layout, middle);
        if (segment.offset + segment.bytes > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Copies the data bytes of [offset, offset + bytes). Both pointers stand at `offset`. */
void vmb_layout_copy(const struct vmb_layout *layout, uint64_t offset, uint64_t bytes,
                     const void *from, void *to);
