#include "data/layout.h"

#include "base/sizes.h"

#include <string.h>

void vmb_layout_copy(const struct vmb_layout *layout, uint64_t offset, uint64_t bytes,
                     const void *from, void *to)
{
    for (uint64_t i = vmb_first_segment_past(layout, offset); i < layout->count; i++) {
        const struct vmb_segment segment = vmb_layout_segment(layout, i);
        if (segment.offset >= offset + bytes)
            return;
        const uint64_t start = vmb_max(segment.offset, offset) - offset;
        const uint64_t end = vmb_min(segment.offset + segment.bytes - offset, bytes);
        memcpy((char *)to + start, (const char *)from + start, end - start);
    }
}
