/* A write of a struct with a hole at its start and two members that touch. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8}, lengths[] = {1, 1};
    const MPI_Aint offsets[] = {2 * sizeof(int), 6 * sizeof(int)};
    int observed[7] = {0}, wrong = 0;
    MPI_Datatype members[2], both, type;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_adjacent_members.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_contiguous(4, MPI_INT, &members[0]);
    MPI_Type_contiguous(3, MPI_INT, &members[1]);
    MPI_Type_create_struct(2, lengths, offsets, members, &both);
    MPI_Type_create_resized(both, 0, sizeof numbers, &type);
    MPI_Type_commit(&type);
    MPI_File_write_at(file, 0, numbers, 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, observed, 7, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < 7; i++)
        wrong += observed[i] != numbers[2 + i];
    printf("wrong elements: expected 0, observed %d\n", wrong);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong > 0;
}
