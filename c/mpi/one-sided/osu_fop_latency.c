#include "rma.h"

const struct vmb_program osu_fop_latency = {
    RMA_PROGRAM(fetch_and_op, VMB_HAS_OPS | RMA_CONTENDS),
    .name = "osu_fop_latency",
    .title = "OSU MPI_Fetch_and_op@ latency Test",
    .call = "MPI_Fetch_and_op",
    .defaults = rma_latency_defaults,
    .ops = RMA_FETCHING_OPS,
    .rows = VMB_ROW_OF_ONE_ELEMENT,
};
