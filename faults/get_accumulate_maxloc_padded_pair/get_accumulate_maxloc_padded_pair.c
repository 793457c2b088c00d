/* MAXLOC on a pair type with padding, in a get-accumulate under a lock. */
#include <mpi.h>
#include <stdio.h>

enum {
    COUNT = 16
};

static struct {
    double value;
    int index;
} sent[COUNT], fetched[COUNT], target[COUNT];

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++) {
        sent[i].value = 100 + i;
        sent[i].index = i;
        target[i].value = 1 + i;
        target[i].index = -1 - i;
    }
    MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
        MPI_Get_accumulate(sent, COUNT, MPI_DOUBLE_INT, fetched, COUNT, MPI_DOUBLE_INT, 1, 0, COUNT,
                           MPI_DOUBLE_INT, MPI_MAXLOC, win);
        MPI_Win_unlock(1, win);
    }
    MPI_Win_free(&win);
    for (int i = 0; i < COUNT; i++) {
        if (rank == 0)
            wrong += fetched[i].value != 1 + i || fetched[i].index != -1 - i;
        else
            wrong += target[i].value != 100 + i || target[i].index != i;
    }
    printf("wrong pairs %s: expected 0, observed %d\n", rank == 0 ? "fetched" : "stored", wrong);
    MPI_Finalize();
    return wrong != 0;
}
