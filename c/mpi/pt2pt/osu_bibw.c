#include "pt2pt.h"

const struct vmb_program osu_bibw = {
    .name = "osu_bibw",
    .title = "OSU MPI@ Bi-Directional Bandwidth Test",
    .call = "MPI_Isend/MPI_Irecv",
    PT2PT_BANDWIDTH(exchange, 0),
};
