#include "rma.h"

static const struct vmb_default defaults[] = {RMA_BANDWIDTH_COUNTS, {"sync-option", "pscw"}, {0}};

const struct vmb_program vmb_program = {
    RMA_PROGRAM,
    .name = "osu_put_bibw",
    .title = "OSU MPI_Put@ Bi-directional Bandwidth Test",
    .call = "MPI_Put",
    .operation = &rma_put,
    .features = RMA_FEATURES | VMB_HAS_DERIVED | VMB_HAS_WINDOW | RMA_IS_BIDIRECTIONAL,
    .defaults = defaults,
};
