/* MPI_File_seek_shared counts in the view's etypes. */
#include <mpi.h>
#include <stdio.h>

#define POSITION 100

int main(int argc, char **argv)
{
    MPI_Offset observed = 0;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "file_seek_shared_etype.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_seek_shared(file, POSITION, MPI_SEEK_SET);
    MPI_File_get_position_shared(file, &observed);
    printf("expected %d, observed %lld\n", POSITION, (long long)observed);
    MPI_File_close(&file);
    MPI_Finalize();
    return observed != POSITION;
}
