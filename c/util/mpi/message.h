/* One party's message as MPI is told of it: plain elements, or one element of a derived type. */
#pragma once

#include "check/region.h"
#include "data/shape.h"

#include <mpi.h>

struct vmb_message {
    MPI_Datatype datatype;
    uint64_t count;   /* of `datatype` */
    uint64_t payload; /* the bytes that travel */
    uint64_t span;    /* the extent, holes included: whole elements of the case's type */
    uint64_t origin;  /* from the start of the span to the address that MPI is given */
    const struct vmb_layout *layout; /* NULL when there are no holes */
    bool owns_datatype;
    struct vmb_shape *shape; /* owns the layout */
    /* Others have another type, so data is numbered as it travels and not by its address. */
    bool is_laid_out;
    struct vmb_party party;
};

/* The first two need no MPI. NULL, or why `count` elements make no message; the others must not be
 * called then. */
const struct vmb_skip *vmb_message_skip(const struct vmb_derived *derived, uint64_t count);
uint64_t vmb_message_span(const struct vmb_derived *derived, const struct vmb_type *type,
                          uint64_t count, struct vmb_party party);
void vmb_message_open(struct vmb_message *message, const struct vmb_derived *derived,
                      const struct vmb_type *type, uint64_t count, struct vmb_party party);
/* Makes `count` fit an int, with a derived type if need be. */
void vmb_message_fit_int(struct vmb_message *message);
void vmb_message_close(struct vmb_message *message);

/* message_data.c. The region is the span of one message, or empty; its `first` is that span times
 * the message's number. `holes` is what was filled in before the call, or NULL if `data` was. */
void vmb_fill_message(struct vmb_region region, const struct vmb_message *message,
                      const struct vmb_pattern *data);
bool vmb_check_message(struct vmb_region region, const struct vmb_message *message,
                       const struct vmb_pattern *data, const struct vmb_pattern *holes,
                       const char *what, struct vmb_verdict *verdict);
