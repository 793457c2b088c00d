#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_acc_latency",
    .title = "OSU MPI_Accumulate@ latency Test",
    .call = "MPI_Accumulate",
    .operation = &rma_accumulate,
    .features = RMA_FEATURES | VMB_HAS_DERIVED | VMB_HAS_OPS | RMA_CONTENDS,
    .defaults = rma_latency_defaults,
    .ops = RMA_ACCUMULATE_OPS,
};
