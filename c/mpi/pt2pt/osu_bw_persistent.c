#include "pt2pt.h"

const struct vmb_program osu_bw_persistent = {
    .name = "osu_bw_persistent",
    .title = "OSU MPI@ Bandwidth Persistent Test",
    .call = "MPI_Startall",
    PT2PT_BANDWIDTH(stream, PT2PT_IS_PERSISTENT),
};
