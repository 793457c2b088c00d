/* A write of two MPI_DOUBLE_INT, which take 12 bytes each in the file. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const struct {
        double value;
        int location;
    } pairs[2] = {{1, 2}, {3, 4}};
    MPI_Offset size = -1;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_write_padded_pair.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, pairs, 2, MPI_DOUBLE_INT, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &size);
    printf("file size: expected 24, observed %lld\n", (long long)size);
    MPI_File_close(&file);
    MPI_Finalize();
    return size != 24;
}
