#include "family.h"

const struct vmb_program vmb_program = {
    .name = "osu_io_large_offset_ilp64",
    .title = "OSU MPI-IO@ Large Offset Fortran ILP64 Test",
    .call = "MPI-IO from ILP64 Fortran",
    .engine = &io_offset_engine,
    .operation = &(const struct io_operation){.binding = &io_fortran_binding},
    .features = IO_OFFSET_FEATURES,
    .usual_largest_size = 4096,
    .defaults = io_offset_defaults,
};
