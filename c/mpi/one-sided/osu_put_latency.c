#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_put_latency",
    .title = "OSU MPI_Put@ Latency Test",
    .call = "MPI_Put",
    .operation = &rma_put,
    .features = RMA_FEATURES | VMB_HAS_DERIVED,
    .defaults = rma_latency_defaults,
};
