#include "rma.h"

const struct vmb_program osu_cas_latency = {
    RMA_PROGRAM(compare_and_swap, RMA_CONTENDS),
    .name = "osu_cas_latency",
    .title = "OSU MPI_Compare_and_swap@ latency Test",
    .call = "MPI_Compare_and_swap",
    .defaults = rma_latency_defaults,
    .ops = VMB_OP_BIT(VMB_OP_COMPARE_SWAP),
    .rows = VMB_ROW_OF_ONE_ELEMENT,
};
