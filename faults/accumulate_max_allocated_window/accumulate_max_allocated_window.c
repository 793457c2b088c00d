/* MAX of MPI_UNSIGNED_LONG and of MPI_OFFSET in a window from MPI_Win_allocate. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    long long *target, all_ones = -1;
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(2 * sizeof *target, sizeof *target, MPI_INFO_NULL, MPI_COMM_WORLD, &target,
                     &win);
    target[0] = target[1] = 1;
    MPI_Win_fence(0, win);
    if (rank == 0) {
        MPI_Accumulate(&all_ones, 1, MPI_UNSIGNED_LONG, 1, 0, 1, MPI_UNSIGNED_LONG, MPI_MAX, win);
        MPI_Accumulate(&all_ones, 1, MPI_OFFSET, 1, 1, 1, MPI_OFFSET, MPI_MAX, win);
    }
    MPI_Win_fence(0, win);
    if (rank == 1) {
        printf("MAX(1, all ones): expected -1 and 1, observed %lld and %lld\n", target[0],
               target[1]);
        wrong = target[0] != -1 || target[1] != 1;
    }
    MPI_Win_free(&win);
    MPI_Finalize();
    return wrong;
}
