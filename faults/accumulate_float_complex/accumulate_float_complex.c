/* The sum of one MPI_C_FLOAT_COMPLEX in a window from MPI_Win_create. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    float sent[2] = {3, 4}, *target;
    int rank;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof sent, MPI_INFO_NULL, &target);
    target[0] = 1, target[1] = 2;
    MPI_Win_create(target, sizeof sent, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Accumulate(sent, 1, MPI_C_FLOAT_COMPLEX, 1, 0, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM, win);
    MPI_Win_fence(0, win);
    if (rank == 1)
        printf("(1+2i) + (3+4i): expected 4+6i, observed %g%+gi\n", target[0], target[1]);
    int wrong = rank == 1 && (target[0] != 4 || target[1] != 6);
    MPI_Win_free(&win);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong;
}
