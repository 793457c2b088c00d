#include "rma.h"

const struct vmb_program osu_put_latency = {
    RMA_PROGRAM(put, VMB_HAS_DERIVED),    .name = "osu_put_latency",
    .title = "OSU MPI_Put@ Latency Test", .call = "MPI_Put",
    .defaults = rma_latency_defaults,
};
