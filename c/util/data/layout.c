#include "data/layout.h"

#include "base/sizes.h"

#include <string.h>

struct vmb_segment vmb_layout_segment(const struct vmb_layout *layout, uint64_t index)
{
    return layout->list ? layout->list[index]
                        : (struct vmb_segment){index * layout->stride, layout->block};
}

static uint64_t first_ending_after(const struct vmb_layout *layout, uint64_t offset)
{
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

void vmb_layout_copy(const struct vmb_layout *layout, uint64_t offset, uint64_t bytes,
                     const void *from, void *to)
{
    for (uint64_t i = first_ending_after(layout, offset); i < layout->count; i++) {
        const struct vmb_segment segment = vmb_layout_segment(layout, i);
        if (segment.offset >= offset + bytes)
            return;
        const uint64_t start = vmb_max(segment.offset, offset) - offset;
        const uint64_t end = vmb_min(segment.offset + segment.bytes - offset, bytes);
        memcpy((char *)to + start, (const char *)from + start, end - start);
    }
}
