/* One-sided MAXLOC on a pair type with padding. */
#include <mpi.h>
#include <stdio.h>

enum {
    COUNT = 17
};

int main(int argc, char **argv)
{
    struct {
        double value;
        int index;
    } pairs[COUNT];
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++) {
        pairs[i].value = rank == 0 ? 100 + i : 1;
        pairs[i].index = rank == 0 ? i : -1;
    }
    MPI_Win_create(pairs, sizeof pairs, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Accumulate(pairs, COUNT, MPI_DOUBLE_INT, 1, 0, COUNT, MPI_DOUBLE_INT, MPI_MAXLOC, win);
    MPI_Win_fence(0, win);
    for (int i = 0; i < COUNT; i++)
        wrong += pairs[i].value != 100 + i || pairs[i].index != i;
    if (rank == 1)
        printf("wrong pairs: expected 0, observed %d\n", wrong);
    MPI_Win_free(&win);
    MPI_Finalize();
    return wrong != 0;
}
