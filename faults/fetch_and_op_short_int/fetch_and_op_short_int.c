/* Fetch-and-op of an MPI_SHORT_INT, whose int lies behind 2 bytes of padding, in a window
 * from MPI_Win_allocate. The status leaves out MPI_MAXLOC, whose use here is disputed. */
#include <mpi.h>
#include <stdio.h>

typedef struct {
    short value;
    int location;
} pair;

static int try_op(const char *name, MPI_Op op, MPI_Win win, pair *target)
{
    const pair old = {7, 1000000}, sent = {8, 2000000};
    const int expected = op == MPI_NO_OP ? old.location : sent.location;
    pair fetched = {0, 0};
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    *target = old;
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(&sent, &fetched, MPI_SHORT_INT, 1 - rank, 0, op, win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("%s, locations fetched and left: expected %d %d, observed %d %d\n", name,
               old.location, expected, fetched.location, target->location);
    fflush(stdout);
    return fetched.location != old.location || target->location != expected;
}

int main(int argc, char **argv)
{
    pair *target;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Win_allocate(64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &win);
    int wrong = try_op("MPI_REPLACE", MPI_REPLACE, win, target);
    wrong |= try_op("MPI_NO_OP", MPI_NO_OP, win, target);
    if (wrong) /* some libraries that are right so far refuse it */
        try_op("MPI_MAXLOC", MPI_MAXLOC, win, target);
    MPI_Win_free(&win);
    MPI_Finalize();
    return wrong;
}
