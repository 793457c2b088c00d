/* One case's message as MPI is told of it: plain elements, or one element of a derived type. */
#pragma once

#include "data/shape.h"

#include <mpi.h>

struct vmb_message {
    MPI_Datatype datatype;
    uint64_t count;   /* of `datatype` */
    uint64_t payload; /* the bytes that travel */
    uint64_t span;    /* the extent, holes included: whole elements of the case's type */
    const struct vmb_layout *layout; /* NULL when there are no holes */
    bool owns_datatype;
    struct vmb_shape *shape; /* owns the layout */
};

/* Returns NULL, or why the case must be skipped. All ranks get the same answer. */
const char *vmb_message_open(struct vmb_message *message, const struct vmb_derived *derived,
                             const struct vmb_type *type, uint64_t count);
/* Makes `count` fit an int, with a derived type if need be. */
void vmb_message_fit_int(struct vmb_message *message);
void vmb_message_close(struct vmb_message *message);
