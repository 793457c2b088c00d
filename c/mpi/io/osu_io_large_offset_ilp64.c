#include "family.h"

const struct vmb_program osu_io_large_offset_ilp64 = {
    .name = "osu_io_large_offset_ilp64",
    .title = "OSU MPI-IO@ Large Offset Fortran ILP64 Test",
    .call = "MPI-IO from ILP64 Fortran",
    IO_OFFSET_PROGRAM(IO_IN_FORTRAN | IO_HAS_WIDE_INTEGERS),
    .definition = &(const struct io_operation){.binding = &io_fortran_binding},
};
