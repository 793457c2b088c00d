/* One write of more than INT_MAX bytes through the large-count call, if there is one. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const long long count = (1LL << 31) + 64;
    MPI_Offset size = count;
    MPI_Init(&argc, &argv);
#if MPI_VERSION >= 4
    char *zeros = calloc(count, 1);
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_write_large_count.tmp",
                  MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at_c(file, 0, zeros, count, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &size);
    MPI_File_close(&file);
    printf("file size: expected %lld, observed %lld\n", count, (long long)size);
    free(zeros);
#endif
    MPI_Finalize();
    return size != count;
}
