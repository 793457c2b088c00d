/* A write of an indexed type of vectors, one of whose blocks is empty. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int numbers[] = {10, 11, 12}, lengths[] = {1, 0}, displacements[] = {0, 0};
    int observed[2] = {0};
    MPI_Datatype vector, type;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_empty_block.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_indexed(2, lengths, displacements, vector, &type);
    MPI_Type_commit(&type);
    MPI_File_write_at(file, 0, numbers, 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, observed, 2, MPI_INT, MPI_STATUS_IGNORE);
    printf("expected 10 12, observed %d %d\n", observed[0], observed[1]);
    MPI_File_close(&file);
    MPI_Finalize();
    return observed[0] != 10 || observed[1] != 12;
}
