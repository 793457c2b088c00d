/* The messages in a buffer, which lie back to back, one for each slot of each thread. */
#pragma once

#include "rma.h"

/* Gives each side its datatype. */
void rma_open_messages(struct rma_instance *rma);
void rma_close_messages(struct rma_instance *rma);

/* In an origin's buffer. Message n aims at the window's place n mod `places`. */
static inline uint64_t rma_message_count(const struct rma_instance *rma)
{
    return rma->transfer.slots * (uint64_t)rma->threads;
}

/* The context's buffer of that kind, where it is now, with `bytes` in use. Zeroed if there is none.
 */
struct vmb_buffer rma_use_buffer(const struct rma_instance *rma, enum rma_buffer kind,
                                 uint64_t bytes);

/* The message that says how this buffer of the instance is laid out. */
const struct vmb_message *rma_message_in(const struct rma_instance *rma,
                                         const struct vmb_buffer *buffer);
struct vmb_region rma_region_of(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                                uint64_t slot);
/* What MPI is given for that message. NULL for a buffer that this rank lacks. */
void *rma_address_of(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                     uint64_t slot);

/* One message as its pattern numbers it, which is the same on all ranks: by address if all share a
 * datatype, and only then with holes, or else in the order of travel. */
uint64_t rma_pattern_elements(const struct rma_instance *rma);
const struct vmb_layout *rma_pattern_holes(const struct rma_instance *rma);
/* Copies those elements [first, first + count) of one of an origin's messages to the host. */
void rma_read_elements(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                       uint64_t slot, uint64_t first, uint64_t count, unsigned char *to);
