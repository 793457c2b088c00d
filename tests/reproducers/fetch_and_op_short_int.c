/* 2 ranks. Fetches an MPI_SHORT_INT, whose int lies behind 2 bytes of padding, from a window from
 * MPI_Win_allocate. */
#include <mpi.h>
#include <stdio.h>

typedef struct {
    short value;
    int location;
} pair;

int main(int argc, char **argv)
{
    int rank;
    pair *target, fetched = {0, 0};
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
    *target = (pair){7, 1000000};
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(NULL, &fetched, MPI_SHORT_INT, 1 - rank, 0, MPI_NO_OP, win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("location: expected 1000000, observed %d\n", fetched.location);
    MPI_Win_free(&win);
    MPI_Finalize();
    return fetched.location != 1000000;
}
