/* A non-blocking write and read of more than 2 GiB, to a file in the working directory. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const int count = (1 << 29) + 16;
    const long long expected = (long long)count * (long long)sizeof(int);
    int *data = calloc(count, sizeof *data);
    MPI_File file;
    MPI_Request request;
    MPI_Offset size = 0;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_nonblocking_past_2_gib.tmp",
                  MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_iwrite_at(file, 0, data, count, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &size);
    printf("file size: expected %lld, observed %lld\n", expected, (long long)size);
    fflush(stdout);

    /* The read gets a last int of its own, from a small write that is checked first. */
    const int last = 12345;
    int stored = 0;
    MPI_File_write_at(file, expected - (MPI_Offset)sizeof last, &last, 1, MPI_INT,
                      MPI_STATUS_IGNORE);
    MPI_File_read_at(file, expected - (MPI_Offset)sizeof last, &stored, 1, MPI_INT,
                     MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, 0, data, count, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("last int: expected %d, observed %d alone and %d in the large read\n", last, stored,
           data[count - 1]);
    const int wrong = size != expected || data[count - 1] != last;
    MPI_File_close(&file);
    free(data);
    MPI_Finalize();
    return wrong;
}
