#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_fop_latency",
    .title = "OSU MPI_Fetch_and_op@ latency Test",
    .call = "MPI_Fetch_and_op",
    .operation = &rma_fetch_and_op,
    .features = RMA_FEATURES | VMB_HAS_OPS | RMA_CONTENDS,
    .defaults = rma_latency_defaults,
    .ops = RMA_FETCHING_OPS,
    .rows = VMB_ROW_OF_ONE_ELEMENT,
};
