#include "rma.h"

const struct vmb_program osu_get_bw = {
    RMA_PROGRAM(get, VMB_HAS_DERIVED | VMB_HAS_WINDOW),
    .name = "osu_get_bw",
    .title = "OSU MPI_Get@ Bandwidth Test",
    .call = "MPI_Get",
    .defaults = rma_bandwidth_defaults,
};
