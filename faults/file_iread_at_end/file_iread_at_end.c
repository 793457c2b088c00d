/* A non-blocking read that meets the end of the file. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int values[100], count = -1;
    MPI_Request request;
    MPI_Status status;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_iread_at_end.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_size(file, 10 * sizeof(int));
    MPI_File_iread_at(file, 0, values, 100, MPI_INT, &request);
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    printf("ints read: expected 10, observed %d\n", count);
    MPI_File_close(&file);
    MPI_Finalize();
    return count != 10;
}
