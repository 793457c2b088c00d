/* Who talks to whom in the fan programs. */
#pragma once

#include "mpi/comm.h"

/* Starts zeroed. The hub is the node whose name sorts first. Its nth rank has the nth rank of every
 * other node for a peer, and each of those has only it. */
struct pt2pt_fan {
    bool is_hub;
    int *peer, peers;
    int streams; /* of all ranks */
};

/* Collective. The caller frees `peer`. */
bool pt2pt_find_fan(struct pt2pt_fan *fan, const struct vmb_comm *comm, struct vmb_error *error);
