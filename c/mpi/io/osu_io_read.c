#include "family.h"

const struct vmb_program osu_io_read = {
    .name = "osu_io_read",
    .title = "OSU MPI-IO@ Read Test",
    .call = "MPI_File_read",
    .operation = "read",
    IO_SIZE_PROGRAM,
    .definition = &(const struct io_operation){&io_c_binding, IO_READ},
};
