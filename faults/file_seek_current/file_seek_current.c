/* The position after two seeks from the current position, of 2 GiB and of 40 bytes. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const long long first = 1LL << 31, expected = first + 40;
    MPI_Offset position = -1;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_seek_current.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_size(file, expected);
    MPI_File_seek(file, first, MPI_SEEK_CUR);
    MPI_File_seek(file, 40, MPI_SEEK_CUR);
    MPI_File_get_position(file, &position);
    printf("position: expected %lld, observed %lld\n", expected, (long long)position);
    MPI_File_close(&file);
    MPI_Finalize();
    return position != expected;
}
