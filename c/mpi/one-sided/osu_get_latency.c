#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_get_latency",
    .title = "OSU MPI_Get@ latency Test",
    .call = "MPI_Get",
    .operation = &rma_get,
    .features = RMA_FEATURES | VMB_HAS_DERIVED,
    .defaults = rma_latency_defaults,
};
