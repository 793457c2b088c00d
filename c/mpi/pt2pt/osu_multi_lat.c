#include "pt2pt.h"

const struct vmb_program osu_multi_lat = {
    .name = "osu_multi_lat",
    .title = "OSU MPI Multi Latency Test",
    .call = "MPI_Send/MPI_Recv",
    PT2PT_LATENCY(ping_pong, PT2PT_HAS_PAIRS),
};
