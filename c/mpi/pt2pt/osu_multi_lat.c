#include "pt2pt.h"

static const struct pt2pt_operation operation = {.traffic = PT2PT_PING_PONG};

const struct vmb_program vmb_program = {
    .name = "osu_multi_lat",
    .title = "OSU MPI Multi Latency Test",
    .call = "MPI_Send/MPI_Recv",
    .operation = &operation,
    PT2PT_LATENCY(PT2PT_HAS_PAIRS),
};
