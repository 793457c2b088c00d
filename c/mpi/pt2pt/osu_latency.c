#include "pt2pt.h"

const struct vmb_program osu_latency = {
    .name = "osu_latency",
    .title = "OSU MPI@ Latency Test",
    .call = "MPI_Send/MPI_Recv",
    PT2PT_LATENCY(ping_pong, 0),
};
