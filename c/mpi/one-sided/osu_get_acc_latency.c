#include "rma.h"

static const struct vmb_default defaults[] = {{"iterations", RMA_LATENCY_ITERATIONS},
                                              {"win-options", "create"},
                                              {"sync-option", "lock"},
                                              {0}};

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_get_acc_latency",
    .title = "OSU MPI_Get_accumulate@ latency Test",
    .call = "MPI_Get_accumulate",
    .operation = &rma_get_accumulate,
    .features = RMA_FEATURES | VMB_HAS_DERIVED | VMB_HAS_OPS | RMA_CONTENDS,
    .defaults = defaults,
    .ops = RMA_FETCHING_OPS,
    .hides_default_type = true,
};
