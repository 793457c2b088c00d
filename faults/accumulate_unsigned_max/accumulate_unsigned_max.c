/* Unsigned MAX on one integer in a window from MPI_Win_create. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    unsigned *target, all_ones = UINT_MAX;
    int rank;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof *target, MPI_INFO_NULL, &target);
    *target = 1;
    MPI_Win_create(target, sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Accumulate(&all_ones, 1, MPI_UNSIGNED, 1, 0, 1, MPI_UNSIGNED, MPI_MAX, win);
    MPI_Win_fence(0, win);
    if (rank == 1)
        printf("MAX(1, %u): expected %u, observed %u\n", all_ones, all_ones, *target);
    int wrong = rank == 1 && *target != all_ones;
    MPI_Win_free(&win);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong;
}
