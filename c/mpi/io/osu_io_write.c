#include "family.h"

const struct vmb_program vmb_program = {
    .name = "osu_io_write",
    .title = "OSU MPI-IO@ Write Test",
    .call = "MPI_File_write",
    .engine = &io_size_engine,
    .operation = &(const struct io_operation){&io_c_binding, IO_WRITE},
    .features = IO_SIZE_FEATURES,
    .usual_largest_size = 4 << 20,
    .defaults = io_size_defaults,
};
