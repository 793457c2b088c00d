#include "pt2pt.h"

const struct vmb_program osu_latency_persistent = {
    .name = "osu_latency_persistent",
    .title = "OSU MPI@ Latency Persistent Test",
    .call = "MPI_Start",
    PT2PT_LATENCY(ping_pong, PT2PT_IS_PERSISTENT),
};
