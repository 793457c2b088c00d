#include "pt2pt.h"

static const struct pt2pt_operation operation = {.traffic = PT2PT_EXCHANGE};

const struct vmb_program vmb_program = {
    .name = "osu_bibw",
    .title = "OSU MPI@ Bi-Directional Bandwidth Test",
    .call = "MPI_Isend/MPI_Irecv",
    .operation = &operation,
    PT2PT_BANDWIDTH(0),
};
