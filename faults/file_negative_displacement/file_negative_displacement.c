/* A write of one integer that lies before the address given. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int numbers[] = {10, 11, 12}, length = 1, displacement = -2;
    int observed = 0;
    MPI_Datatype type;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_negative_displacement.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_indexed(1, &length, &displacement, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_File_write_at(file, 0, &numbers[2], 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, &observed, 1, MPI_INT, MPI_STATUS_IGNORE);
    printf("expected %d, observed %d\n", numbers[0], observed);
    MPI_Type_free(&type);
    MPI_File_close(&file);
    MPI_Finalize();
    return observed != numbers[0];
}
