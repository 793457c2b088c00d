#include "pt2pt.h"

const struct vmb_program osu_bw = {
    .name = "osu_bw",
    .title = "OSU MPI@ Bandwidth Test",
    .call = "MPI_Isend/MPI_Irecv",
    PT2PT_BANDWIDTH(stream, 0),
};
