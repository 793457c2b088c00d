/* Times all ranks' writes or reads at one place in the file, and with -c checks every call. */
#ifndef VMB_IO_TRANSFER_H
#define VMB_IO_TRANSFER_H

#include "file.h"
#include "run/message.h"

struct io_transfer {
    const struct io_variant *variant;
    const struct vmb_case *item;
    const struct vmb_message *message;
    struct io_placement placement;
};

/* As vmb_message_open(), with a count that the program's binding can take. */
const char *io_message_open(const struct vmb_run *run, const struct vmb_case *item,
                            struct vmb_message *message);
/* The bytes that a message's payload takes in the file. */
uint64_t io_file_bytes(const struct vmb_type *type, uint64_t payload);

/* Collective. Times the writes, then the reads, of those that have a `timing`. Returns the mean
 * time until the last rank is done, in the last of them. That and each `seconds` are NaN if the
 * library refuses the view. */
double io_time_transfers(struct vmb_run *run, const struct io_transfer *transfer,
                         struct vmb_timing *const timing[2], struct vmb_verdict *verdict);

#endif
