/* A 64-bit compare-and-swap in a window from MPI_Win_allocate. */
#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int64_t compare = 5, replacement = 7, fetched = 0, *target;
    int rank;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
    *target = compare;
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Compare_and_swap(&replacement, &compare, &fetched, MPI_INT64_T, 1, 0, win);
    MPI_Win_fence(0, win);
    int64_t expected = rank == 0 ? compare : replacement, observed = rank == 0 ? fetched : *target;
    printf("%s: expected %" PRId64 ", observed %" PRId64 "\n", rank == 0 ? "fetched" : "target",
           expected, observed);
    MPI_Win_free(&win);
    MPI_Finalize();
    return observed != expected;
}
