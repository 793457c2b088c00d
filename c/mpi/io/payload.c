#include "payload.h"

#include "base/sizes.h"

#include <string.h>

uint64_t io_packed_size(const struct vmb_type *type)
{
    return type->group == VMB_GROUP_PAIR ? type->number_size + sizeof(int) : type->size;
}

static uint64_t pack_in_place(const struct vmb_type *type, unsigned char *elements, uint64_t count)
{
    const uint64_t packed = io_packed_size(type);
    for (uint64_t i = 0; packed != type->size && i < count; i++) {
        const unsigned char *from = elements + i * type->size;
        memmove(elements + i * packed, from, type->number_size);
        memmove(elements + i * packed + type->number_size, from + type->location_offset,
                sizeof(int));
    }
    return count * packed;
}

uint64_t io_payload_next(const struct io_payload *payload, struct io_payload_cursor *cursor,
                         unsigned char *to, uint64_t capacity)
{
    const struct vmb_type *type = payload->pattern.type;
    const struct vmb_layout whole = {.count = 1, .block = payload->span};
    const struct vmb_layout *layout = payload->layout ? payload->layout : &whole;
    const uint64_t room = capacity / type->size;
    uint64_t written = 0;
    while (written < room && cursor->segment < layout->count) {
        const struct vmb_segment segment = vmb_layout_segment(layout, cursor->segment);
        const uint64_t left = segment.bytes / type->size - cursor->elements_done;
        const uint64_t count = vmb_min(left, room - written);
        vmb_pattern_write(&payload->pattern, segment.offset / type->size + cursor->elements_done,
                          count, to + written * type->size);
        written += count;
        cursor->elements_done += count;
        if (count == left)
            *cursor = (struct io_payload_cursor){.segment = cursor->segment + 1};
    }
    return pack_in_place(type, to, written);
}
