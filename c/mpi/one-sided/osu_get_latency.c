#include "rma.h"

const struct vmb_program osu_get_latency = {
    RMA_PROGRAM(get, VMB_HAS_DERIVED),    .name = "osu_get_latency",
    .title = "OSU MPI_Get@ latency Test", .call = "MPI_Get",
    .defaults = rma_latency_defaults,
};
