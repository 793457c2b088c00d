/* Whether a get-accumulate that replaces pairs with padding damages the library's heap. */
#include <mpi.h>

enum {
    MOST = 100
};

static struct {
    double value;
    int index;
} sent[MOST], fetched[MOST], target[MOST];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < MOST; i++)
        sent[i].value = sent[i].index = -i;
    for (int count = 1; count <= MOST; count++) {
        MPI_Win win;
        MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Get_accumulate(sent, count, MPI_DOUBLE_INT, fetched, count, MPI_DOUBLE_INT, 1, 0,
                               count, MPI_DOUBLE_INT, MPI_REPLACE, win);
        MPI_Win_fence(0, win);
        MPI_Win_free(&win);
    }
    MPI_Finalize();
    return 0;
}
