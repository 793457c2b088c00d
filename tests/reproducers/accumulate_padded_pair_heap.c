/* 2 ranks. MAXLOC on pairs with padding damages the library's heap, so several counts are tried. */
#include <mpi.h>
#include <stdio.h>

enum {
    MOST = 100
};

static struct {
    double value;
    int index;
} sent[MOST], target[MOST];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int count = 1; count <= MOST; count += 8) {
        MPI_Win win;
        MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        sent[count - 1].value = count;
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Accumulate(sent, count, MPI_DOUBLE_INT, 1, 0, count, MPI_DOUBLE_INT, MPI_MAXLOC,
                           win);
        MPI_Win_fence(0, win);
        MPI_Win_free(&win);
    }
    MPI_Finalize();
    printf("expected no crash, observed none\n");
    return 0;
}
