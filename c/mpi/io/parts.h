/* The ranks whose parts of the file this rank lays out and checks. */
#pragma once

#include "mpi/comm.h"

struct io_parts {
    int count;
    int *owner; /* the caller frees it */
};

/* Collective. Every rank's part goes to exactly one rank. */
struct io_parts io_deal_parts(const struct vmb_comm *comm);
