/* A window for each size, since libraries have faults that depend on a window's exact size. */
#ifndef VMB_ONE_SIDED_WINDOW_H
#define VMB_ONE_SIDED_WINDOW_H

#include "rma.h"

/* This rank's part of a window for messages of `bytes`. */
uint64_t rma_window_bytes(const struct rma_state *state, uint64_t bytes);

/* All three are collective. */
bool rma_window_fits(struct vmb_run *run, uint64_t bytes);
void rma_create_window(struct vmb_run *run, uint64_t bytes);
void rma_free_window(struct vmb_run *run);

/* Around a target's own loads and stores, as the separate memory model demands. */
void rma_begin_local_access(const struct rma_transfer *transfer);
void rma_end_local_access(const struct rma_transfer *transfer);

#endif
