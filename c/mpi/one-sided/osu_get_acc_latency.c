#include "rma.h"

static const struct vmb_option_value defaults[] = {{"iterations", RMA_LATENCY_ITERATIONS},
                                                   {"win-options", "create"},
                                                   {"sync-option", "lock"},
                                                   {0}};

const struct vmb_program osu_get_acc_latency = {
    RMA_PROGRAM(get_accumulate, VMB_HAS_DERIVED | VMB_HAS_OPS | RMA_CONTENDS),
    .name = "osu_get_acc_latency",
    .title = "OSU MPI_Get_accumulate@ latency Test",
    .call = "MPI_Get_accumulate",
    .defaults = defaults,
    .ops = RMA_FETCHING_OPS,
    .hides_default_type = true,
};
