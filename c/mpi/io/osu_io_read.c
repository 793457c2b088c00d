#include "family.h"

const struct vmb_program vmb_program = {
    .name = "osu_io_read",
    .title = "OSU MPI-IO@ Read Test",
    .call = "MPI_File_read",
    .engine = &io_size_engine,
    .operation = &(const struct io_operation){&io_c_binding, IO_READ},
    .features = IO_SIZE_FEATURES,
    .usual_largest_size = 4 << 20,
    .defaults = io_size_defaults,
};
