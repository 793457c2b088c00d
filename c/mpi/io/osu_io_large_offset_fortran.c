#include "family.h"

const struct vmb_program osu_io_large_offset_fortran = {
    .name = "osu_io_large_offset_fortran",
    .title = "OSU MPI-IO@ Large Offset Fortran Test",
    .call = "MPI-IO from Fortran",
    IO_OFFSET_PROGRAM(IO_IN_FORTRAN),
    .definition = &(const struct io_operation){.binding = &io_fortran_binding},
};
