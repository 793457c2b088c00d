/* The position after a seek to the end of a sparse file of 2 GiB and 40 bytes. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const long long size = (1LL << 31) + 40;
    MPI_Offset position = -1;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_seek_end.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_size(file, size);
    MPI_File_seek(file, 0, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    printf("position: expected %lld, observed %lld\n", size, (long long)position);
    MPI_File_close(&file);
    MPI_Finalize();
    return position != size;
}
