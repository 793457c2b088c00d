#include "messages.h"

#include "base/sizes.h"

#include <limits.h>

static void open_for(const struct vmb_context *context, struct vmb_message *message, int rank,
                     enum vmb_direction direction)
{
    vmb_message_open(message, &context->settings->derived, context->item->type,
                     context->item->count, (struct vmb_party){rank, direction});
#ifndef HAVE_MPI_PUT_C
    vmb_message_fit_int(message);
#endif
}

void rma_open_messages(struct rma_instance *rma)
{
    struct rma_transfer *transfer = &rma->transfer;
    const struct vmb_context *context = rma->context;
    open_for(context, &transfer->at_origin, transfer->rank, VMB_SENDING);
    open_for(context, &transfer->at_target, transfer->target, VMB_RECEIVING);
    /* Only the first and the last rank are ever targets, so those between copy the first. */
    open_for(context, &rma->in_window, transfer->target == 0 ? transfer->rank : 0, VMB_RECEIVING);
    transfer->is_large = vmb_max(transfer->at_origin.count, transfer->at_target.count) > INT_MAX;
}

void rma_close_messages(struct rma_instance *rma)
{
    vmb_message_close(&rma->transfer.at_origin);
    vmb_message_close(&rma->transfer.at_target);
    vmb_message_close(&rma->in_window);
}

struct vmb_buffer rma_use_buffer(const struct rma_instance *rma, enum rma_buffer kind,
                                 uint64_t bytes)
{
    struct vmb_buffer *buffer = rma->context->buffers[kind];
    buffer->bytes = buffer->data ? bytes : 0;
    return *buffer;
}

const struct vmb_message *rma_message_in(const struct rma_instance *rma,
                                         const struct vmb_buffer *buffer)
{
    return buffer == &rma->transfer.exposed ? &rma->in_window : &rma->transfer.at_origin;
}

struct vmb_region rma_region_of(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                                uint64_t slot)
{
    const uint64_t span = rma_message_in(rma, buffer)->span;
    const uint64_t count = span / rma->context->item->type->size;
    return (struct vmb_region){buffer, slot * span, slot % rma->places * count, count};
}

void *rma_address_of(const struct rma_instance *rma, const struct vmb_buffer *buffer, uint64_t slot)
{
    const struct vmb_message *message = rma_message_in(rma, buffer);
    return buffer->mpi ? buffer->mpi + slot * message->span + message->origin : NULL;
}

uint64_t rma_pattern_elements(const struct rma_instance *rma)
{
    const struct vmb_message *message = &rma->transfer.at_origin;
    return (message->is_laid_out ? message->payload : message->span) /
           rma->context->item->type->size;
}

const struct vmb_layout *rma_pattern_holes(const struct rma_instance *rma)
{
    const struct vmb_message *message = &rma->transfer.at_origin;
    return message->is_laid_out ? NULL : message->layout;
}

/* The bytes [low, high) of those that travel. */
static void read_in_travel_order(struct vmb_region message, const struct vmb_shape *shape,
                                 uint64_t low, uint64_t high, unsigned char *to)
{
    const struct vmb_layout *layout = &shape->layout;
    for (uint64_t i = layout->list ? 0 : low / layout->block; i < layout->count; i++) {
        const struct vmb_segment segment = vmb_layout_segment(layout, i);
        const uint64_t ahead = layout->list ? shape->bytes_ahead[i] : i * layout->block;
        const uint64_t start = vmb_max(ahead, low), end = vmb_min(ahead + segment.bytes, high);
        if (start < end)
            vmb_buffer_read(message.buffer,
                            (int64_t)(message.offset + segment.offset + start - ahead), end - start,
                            to + (start - low));
        else if (!layout->list)
            return;
    }
}

void rma_read_elements(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                       uint64_t slot, uint64_t first, uint64_t count, unsigned char *to)
{
    const struct vmb_message *message = &rma->transfer.at_origin;
    const uint64_t size = rma->context->item->type->size;
    const struct vmb_region region = rma_region_of(rma, buffer, slot);
    if (message->is_laid_out)
        read_in_travel_order(region, message->shape, first * size, (first + count) * size, to);
    else
        vmb_buffer_read(buffer, (int64_t)(region.offset + first * size), count * size, to);
}
