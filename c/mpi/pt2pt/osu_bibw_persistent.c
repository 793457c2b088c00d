#include "pt2pt.h"

const struct vmb_program osu_bibw_persistent = {
    .name = "osu_bibw_persistent",
    .title = "OSU MPI@ Bi-Directional Bandwidth Persistent Test",
    .call = "MPI_Startall",
    PT2PT_BANDWIDTH(exchange, PT2PT_IS_PERSISTENT),
};
