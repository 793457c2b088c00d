/* What MPI_Get_accumulate fetches from a window from MPI_Win_create: 1040 and 2050 ints, a
 * vector type, one pair with a gap, and 16 pairs with padding. */
#include <mpi.h>
#include <stdio.h>

#define INTS 4096

static int sent[INTS], fetched[INTS];

/* Checks the first `data` ints of every `stride`, up to `end`. */
static int try_type(const char *name, MPI_Win win, int count, MPI_Datatype type, int data,
                    int stride, int end)
{
    int rank, wrong = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < INTS; i++)
        sent[i] = 1000 + i, fetched[i] = -1;
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Get_accumulate(sent, count, type, fetched, count, type, 1, 0, count, type, MPI_REPLACE,
                           win);
    MPI_Win_fence(0, win);
    for (int i = 0; rank == 0 && i < end; i++)
        wrong += i % stride < data && fetched[i] != 1000 + i;
    if (rank == 0)
        printf("wrong ints in %s: expected 0, observed %d\n", name, wrong);
    fflush(stdout);
    return wrong;
}

static int try_short_int(MPI_Win win)
{
    struct {
        short value;
        int location;
    } pair = {0, 0};
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Get_accumulate(NULL, 0, MPI_SHORT_INT, &pair, 1, MPI_SHORT_INT, 1, 0, 1, MPI_SHORT_INT,
                           MPI_NO_OP, win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("location of one MPI_SHORT_INT: expected 1001, observed %d\n", pair.location);
    fflush(stdout);
    return rank == 0 && pair.location != 1001;
}

int main(int argc, char **argv)
{
    int *target;
    MPI_Win win;
    MPI_Datatype vector;
    MPI_Init(&argc, &argv);
    MPI_Alloc_mem(sizeof sent, MPI_INFO_NULL, &target);
    for (int i = 0; i < INTS; i++)
        target[i] = 1000 + i;
    MPI_Type_vector(256, 3, 4, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    MPI_Win_create(target, sizeof sent, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    int wrong = try_short_int(win);
    wrong += try_type("2050 MPI_INT", win, 2050, MPI_INT, 1, 1, 2050);
    wrong += try_type("1040 MPI_INT", win, 1040, MPI_INT, 1, 1, 1040);
    wrong += try_type("a vector type", win, 1, vector, 3, 4, 1024);
    wrong += try_type("16 MPI_LONG_INT", win, 16, MPI_LONG_INT, 3, 4, 64);
    MPI_Win_free(&win);
    MPI_Type_free(&vector);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong != 0;
}
