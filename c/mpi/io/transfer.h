/* All ranks' writes or reads at one place in the file. With -c every call is checked. */
#pragma once

#include "file.h"
#include "mpi/message.h"

struct io_transfer {
    struct io_file file;
    struct vmb_message message;
    const struct vmb_type *etype;
    struct io_placement placement;
    struct io_aliases aliases;
    struct vmb_layout indexed; /* an indexed type's segments as the file gets them, or none */
    struct io_call call;
    struct vmb_round round;
    uint64_t calls; /* so far in this direction */
    struct {
        struct io_call call;
        union io_status status;
        int seek_code, code, sync_code;
    } last;
    double slowest_seconds; /* until the last rank was done, summed over the calls that count */
};

/* By enum io_direction, which is also their place in an instance. */
extern const struct vmb_pass io_passes[2];
/* Untimed, in the direction of the pass before them. */
extern const struct vmb_pass io_more_rounds_pass, io_flat_pass;

/* An instance without passes and without a report. It may be skipped. */
struct io_transfer *io_transfer_create(struct io_shared *shared, const struct vmb_context *context,
                                       struct vmb_instance *instance);
/* Collective. Opens the file and sets the view. False if the library refuses either. */
bool io_transfer_open(struct io_transfer *transfer, struct io_placement placement);

/* The bytes that a message's payload takes in the file. */
uint64_t io_file_bytes(const struct vmb_type *type, uint64_t payload);
/* Its `seconds` are NaN if the pass did not run. */
struct vmb_timing io_timing(const struct vmb_timing *timings, enum io_direction direction);
