/* The catalogue's entries for this family, but for those that need Fortran. */
#include "family.h"

const struct vmb_program osu_io_large_offset = {
    .name = "osu_io_large_offset",
    .title = "OSU MPI-IO@ Large Offset Test",
    .call = "MPI-IO at large offsets",
    IO_OFFSET_PROGRAM(0),
    .definition = &(const struct io_operation){.binding = &io_c_binding},
};

const struct vmb_program osu_io_read = {
    .name = "osu_io_read",
    .title = "OSU MPI-IO@ Read Test",
    .call = "MPI_File_read",
    .operation = "read",
    IO_SIZE_PROGRAM,
    .definition = &(const struct io_operation){&io_c_binding, IO_READ},
};

const struct vmb_program osu_io_write = {
    .name = "osu_io_write",
    .title = "OSU MPI-IO@ Write Test",
    .call = "MPI_File_write",
    .operation = "write",
    IO_SIZE_PROGRAM,
    .definition = &(const struct io_operation){&io_c_binding, IO_WRITE},
};
