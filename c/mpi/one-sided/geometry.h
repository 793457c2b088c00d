/* Each rank's window in numbers: its unit, its size, and where the messages lie in it. */
#pragma once

#include "rma.h"

/* Needs no more of the instance than its settings, roles and messages. */
struct rma_geometry rma_geometry_of(const struct rma_instance *rma, int rank);
/* NULL, or why this case's messages cannot lie at the displacement. The same on all ranks. */
const struct vmb_skip *rma_misfit(const struct rma_instance *rma);

static inline bool rma_library_allocates(enum rma_window_kind kind)
{
    return kind == RMA_ALLOCATE || kind == RMA_SHARED;
}
