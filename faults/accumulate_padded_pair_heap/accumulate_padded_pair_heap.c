/* Whether accumulates of pairs with padding damage the library's heap, at several counts.
 * MPI_REPLACE goes first: a crash after its line rests on MPI_MAXLOC, whose use here is disputed.
 */
#include <mpi.h>
#include <stdio.h>

enum {
    MOST = 100
};

static struct {
    double value;
    int index;
} sent[MOST], target[MOST];

static void try_op(const char *name, MPI_Op op)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int count = 1; count <= MOST; count += 8) {
        MPI_Win win;
        MPI_Win_create(target, sizeof target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        sent[count - 1].value = count;
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Accumulate(sent, count, MPI_DOUBLE_INT, 1, 0, count, MPI_DOUBLE_INT, op, win);
        MPI_Win_fence(0, win);
        MPI_Win_free(&win);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s: expected no crash, observed none so far\n", name);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    try_op("MPI_REPLACE", MPI_REPLACE);
    try_op("MPI_MAXLOC", MPI_MAXLOC);
    MPI_Finalize();
    return 0;
}
