/* One round of a one-sided case: what its buffers hold before, and the checks after. */
#pragma once

#include "rma.h"

/* For the window of rank `target`, and this rank's first thread. */
struct rma_contents rma_contents_of(const struct rma_instance *rma, int target);

/* Starts a round in which every origin acts, and fills the buffers for it. */
void rma_prepare(struct rma_instance *rma, struct vmb_round data, uint64_t most_calls);
void rma_fill_buffers(const struct rma_instance *rma);

/* Once the calls are locally complete. Inputs are either checked, or overwritten at once. */
void rma_verify_origin(const struct rma_instance *rma, bool overwrites_inputs);
/* The same for one slot of the first thread, as soon as its request is complete. */
void rma_verify_request(const struct rma_instance *rma, uint64_t slot, bool overwrites_inputs);
void rma_verify_target(const struct rma_instance *rma);
/* Collective. Both, for origins whose operations are complete. */
void rma_verify(const struct rma_instance *rma);
/* Names the call in a mismatch, if the verdict has one that is worse than `earlier`. */
void rma_blame(const struct rma_instance *rma, enum vmb_outcome earlier, const char *call);
/* Adds the calls of this round whose every effect those checks compare. */
void rma_count_checked_calls(const struct rma_instance *rma);

/* After checks of fetched data. `earlier` is the outcome before them. */
static inline void rma_note_fetched(struct vmb_verdict *verdict, enum vmb_outcome earlier)
{
    verdict->mismatch.is_fetched |= verdict->outcome > earlier && verdict->outcome >= VMB_WARNING;
}
