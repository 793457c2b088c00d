/* MPI_REPLACE of pairs with padding, in a window from MPI_Win_create. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 16

typedef struct {
    double value;
    int location;
} pair;

int main(int argc, char **argv)
{
    static pair target[COUNT], sent[COUNT], fetched[COUNT];
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        sent[i] = (pair){i + 0.5, 1000 + i};
    MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Get_accumulate(sent, COUNT, MPI_DOUBLE_INT, fetched, COUNT, MPI_DOUBLE_INT, 1, 0, COUNT,
                           MPI_DOUBLE_INT, MPI_REPLACE, win);
    MPI_Win_fence(0, win);
    for (int i = 0; rank == 1 && i < COUNT; i++)
        wrong += target[i].value != sent[i].value || target[i].location != sent[i].location;
    if (rank == 1)
        printf("wrong pairs in the window: expected 0, observed %d\n", wrong);
    fflush(stdout);
    MPI_Win_free(&win);
    MPI_Finalize();
    return wrong != 0;
}
