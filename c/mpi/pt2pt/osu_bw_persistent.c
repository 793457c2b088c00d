#include "pt2pt.h"

static const struct pt2pt_operation operation = {.traffic = PT2PT_STREAM, .persistent = true};

const struct vmb_program vmb_program = {
    .name = "osu_bw_persistent",
    .title = "OSU MPI@ Bandwidth Persistent Test",
    .call = "MPI_Startall",
    .operation = &operation,
    PT2PT_BANDWIDTH(0),
};
