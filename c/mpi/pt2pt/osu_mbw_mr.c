#include "pt2pt.h"

const struct vmb_program osu_mbw_mr = {
    .name = "osu_mbw_mr",
    .title = "OSU MPI Multiple Bandwidth / Message Rate Test",
    .call = "MPI_Isend/MPI_Irecv",
    PT2PT_BANDWIDTH(stream, PT2PT_HAS_PAIRS | PT2PT_HAS_RATE),
};
