/* Which node each rank is on. A node is a host name, as in the run's record. The ranks that can
 * share memory are another matter: containers can span nodes, and a library can be told to share
 * none. */
#pragma once

#include "mpi/comm.h"

struct vmb_nodes {
    struct vmb_words names; /* for each rank; on rank 0 only */
    int *of_rank;           /* numbers from 0, in the order of the names */
    int count;
};

/* Both are collective. The first answers on rank 0 only, since a table on every rank grows with the
 * square of their number. The second passes the numbers on to all. */
struct vmb_nodes vmb_find_nodes(const struct vmb_comm *comm);
void vmb_share_nodes(const struct vmb_comm *comm, struct vmb_nodes *nodes);
void vmb_nodes_free(struct vmb_nodes *nodes);
