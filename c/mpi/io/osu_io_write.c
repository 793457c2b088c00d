#include "family.h"

const struct vmb_program osu_io_write = {
    .name = "osu_io_write",
    .title = "OSU MPI-IO@ Write Test",
    .call = "MPI_File_write",
    .operation = "write",
    IO_SIZE_PROGRAM,
    .definition = &(const struct io_operation){&io_c_binding, IO_WRITE},
};
