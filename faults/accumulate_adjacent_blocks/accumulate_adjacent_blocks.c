/* MPI_Accumulate into a struct type whose two members touch, after a hole. */
#include <mpi.h>
#include <stdio.h>

#define DOUBLES 6

int main(int argc, char **argv)
{
    const double sent[4] = {1, 2, 3, 4}, expected[DOUBLES] = {0, 1, 2, 3, 4, 0};
    int rank, wrong = 0, lengths[2] = {1, 1};
    MPI_Aint offsets[2] = {sizeof(double), 4 * sizeof(double)};
    MPI_Datatype members[2], inner, padded;
    double *target;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(3, MPI_DOUBLE, &members[0]);
    MPI_Type_contiguous(1, MPI_DOUBLE, &members[1]);
    MPI_Type_create_struct(2, lengths, offsets, members, &inner);
    MPI_Type_create_resized(inner, 0, sizeof expected, &padded);
    MPI_Type_commit(&padded);
    MPI_Alloc_mem(sizeof expected, MPI_INFO_NULL, &target);
    for (int i = 0; i < DOUBLES; i++)
        target[i] = 0;
    MPI_Win_create(target, sizeof expected, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Accumulate(sent, 4, MPI_DOUBLE, 1, 0, 1, padded, MPI_SUM, win);
    MPI_Win_fence(0, win);
    for (int i = 0; rank == 1 && i < DOUBLES; i++)
        wrong += target[i] != expected[i];
    if (rank == 1)
        printf("wrong doubles: expected 0, observed %d\n", wrong);
    fflush(stdout);
    MPI_Win_free(&win);
    MPI_Type_free(&members[0]);
    MPI_Type_free(&members[1]);
    MPI_Type_free(&inner);
    MPI_Type_free(&padded);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong != 0;
}
