#include "family.h"

const struct vmb_program osu_io_large_offset = {
    .name = "osu_io_large_offset",
    .title = "OSU MPI-IO@ Large Offset Test",
    .call = "MPI-IO at large offsets",
    IO_OFFSET_PROGRAM(0),
    .definition = &(const struct io_operation){.binding = &io_c_binding},
};
