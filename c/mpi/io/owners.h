/* Whose data the blocks hold, after calls at the shared file pointer that came in any order. */
#pragma once

#include "mpi/comm.h"

struct io_seen_blocks {
    int count;
    uint64_t *digest; /* of each block that this rank looks at */
    int *owner;       /* the answer: a slot for each */
};

/* Collective. `own` has a digest for each of this rank's `slots`. All ranks together look at as
 * many blocks as have data, and each slot with data comes out as the owner of one. */
void io_find_owners(const struct vmb_comm *comm, const uint64_t *own, bool has_data, int slots,
                    const struct io_seen_blocks *seen);
