#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_get_bw",
    .title = "OSU MPI_Get@ Bandwidth Test",
    .call = "MPI_Get",
    .operation = &rma_get,
    .features = RMA_FEATURES | VMB_HAS_DERIVED | VMB_HAS_WINDOW,
    .defaults = rma_bandwidth_defaults,
};
