#include "pt2pt.h"

static const struct pt2pt_operation operation = {.traffic = PT2PT_PING_PONG, .persistent = true};

const struct vmb_program vmb_program = {
    .name = "osu_latency_persistent",
    .title = "OSU MPI@ Latency Persistent Test",
    .call = "MPI_Start",
    .operation = &operation,
    PT2PT_LATENCY(0),
};
