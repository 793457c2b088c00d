#include "pt2pt.h"

static const struct pt2pt_operation operation = {.traffic = PT2PT_EXCHANGE, .persistent = true};

const struct vmb_program vmb_program = {
    .name = "osu_bibw_persistent",
    .title = "OSU MPI@ Bi-Directional Bandwidth Persistent Test",
    .call = "MPI_Startall",
    .operation = &operation,
    PT2PT_BANDWIDTH(0),
};
