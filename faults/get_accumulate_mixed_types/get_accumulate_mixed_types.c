/* MPI_Get_accumulate of 16 ints, which only one side describes with a derived type. */
#include <mpi.h>
#include <stdio.h>

#define INTS 16

struct side {
    int count, stride;
    MPI_Datatype type;
};

static int try_sides(const char *name, struct side origin, struct side target, MPI_Win win)
{
    int zeros[2 * INTS] = {0}, fetched[2 * INTS] = {0}, rank, wrong = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Get_accumulate(zeros, origin.count, origin.type, fetched, origin.count, origin.type, 1,
                           0, target.count, target.type, MPI_SUM, win);
    MPI_Win_fence(0, win);
    for (int i = 0, at = 0; rank == 0 && i < INTS; i++, at += origin.stride)
        wrong += fetched[at] != 1000 + i;
    if (rank == 0)
        printf("wrong ints with %s: expected 0, observed %d\n", name, wrong);
    fflush(stdout);
    return wrong;
}

int main(int argc, char **argv)
{
    struct side plain = {INTS, 1, MPI_INT}, contiguous = {1, 1, MPI_DATATYPE_NULL};
    struct side vector = {1, 2, MPI_DATATYPE_NULL};
    int *target;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(INTS, MPI_INT, &contiguous.type);
    MPI_Type_vector(INTS, 1, vector.stride, MPI_INT, &vector.type);
    MPI_Type_commit(&contiguous.type);
    MPI_Type_commit(&vector.type);
    MPI_Alloc_mem(INTS * sizeof(int), MPI_INFO_NULL, &target);
    for (int i = 0; i < INTS; i++)
        target[i] = 1000 + i;
    MPI_Win_create(target, INTS * sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    int wrong = try_sides("a contiguous type at the target", plain, contiguous, win);
    wrong += try_sides("a vector type at the origin", vector, plain, win);
    MPI_Win_free(&win);
    MPI_Type_free(&contiguous.type);
    MPI_Type_free(&vector.type);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong != 0;
}
