#include "rma.h"

const struct vmb_program osu_put_bw = {
    RMA_PROGRAM(put, VMB_HAS_DERIVED | VMB_HAS_WINDOW),
    .name = "osu_put_bw",
    .title = "OSU MPI_Put@ Bandwidth Test",
    .call = "MPI_Put",
    .defaults = rma_bandwidth_defaults,
};
