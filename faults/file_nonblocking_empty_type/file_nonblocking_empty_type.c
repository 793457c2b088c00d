/* A non-blocking write and read of one element of a datatype without data. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int unused = 0;
    MPI_Datatype empty;
    MPI_Request request;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_nonblocking_empty_type.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_File_iwrite_at(file, 0, &unused, 1, empty, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, 0, &unused, 1, empty, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&empty);
    MPI_File_close(&file);
    MPI_Finalize();
    return 0;
}
