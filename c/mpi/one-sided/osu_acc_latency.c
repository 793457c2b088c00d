#include "rma.h"

const struct vmb_program osu_acc_latency = {
    RMA_PROGRAM(accumulate, VMB_HAS_DERIVED | VMB_HAS_OPS | RMA_CONTENDS),
    .name = "osu_acc_latency",
    .title = "OSU MPI_Accumulate@ latency Test",
    .call = "MPI_Accumulate",
    .defaults = rma_latency_defaults,
    .ops = RMA_ACCUMULATE_OPS,
};
