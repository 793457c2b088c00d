/* MPI_Put of one element of a datatype that has an extent but no data must return. */
#include <mpi.h>

#define BYTES 16

int main(int argc, char **argv)
{
    static char sent[BYTES];
    char *target;
    int rank;
    MPI_Datatype nothing, empty;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(0, MPI_CHAR, &nothing);
    MPI_Type_create_resized(nothing, 0, BYTES, &empty);
    MPI_Type_commit(&empty);
    MPI_Alloc_mem(BYTES, MPI_INFO_NULL, &target);
    MPI_Win_create(target, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Put(sent, 1, empty, 1, 0, 1, empty, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Type_free(&nothing);
    MPI_Type_free(&empty);
    MPI_Free_mem(target);
    MPI_Finalize();
    return 0;
}
