#include "rma.h"

static const struct vmb_option_value defaults[] = {{"iterations", RMA_BANDWIDTH_ITERATIONS},
                                                   {"warmup", RMA_BANDWIDTH_WARMUP},
                                                   {"sync-option", "pscw"},
                                                   {0}};

const struct vmb_program osu_put_bibw = {
    RMA_PROGRAM(put, VMB_HAS_DERIVED | VMB_HAS_WINDOW | RMA_IS_BIDIRECTIONAL),
    .name = "osu_put_bibw",
    .title = "OSU MPI_Put@ Bi-directional Bandwidth Test",
    .call = "MPI_Put",
    .defaults = defaults,
};
