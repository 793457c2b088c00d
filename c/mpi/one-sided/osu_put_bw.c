#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_put_bw",
    .title = "OSU MPI_Put@ Bandwidth Test",
    .call = "MPI_Put",
    .operation = &rma_put,
    .features = RMA_FEATURES | VMB_HAS_DERIVED | VMB_HAS_WINDOW,
    .defaults = rma_bandwidth_defaults,
};
