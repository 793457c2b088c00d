#include "rma.h"

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_cas_latency",
    .title = "OSU MPI_Compare_and_swap@ latency Test",
    .call = "MPI_Compare_and_swap",
    .operation = &rma_compare_and_swap,
    .features = RMA_FEATURES | RMA_CONTENDS,
    .defaults = rma_latency_defaults,
    .ops = VMB_OP_BIT(VMB_OP_COMPARE_SWAP),
    .rows = VMB_ROW_OF_ONE_ELEMENT,
};
