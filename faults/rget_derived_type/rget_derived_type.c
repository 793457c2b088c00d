/* After MPI_Wait, the data of an MPI_Rget of a vector type must have arrived. */
#include <mpi.h>
#include <stdio.h>

#define INTS 1024

static int count_wrong(const int *fetched)
{
    int wrong = 0;
    for (int i = 0; i < INTS; i++)
        wrong += i % 4 < 2 && fetched[i] != 1000 + i;
    return wrong;
}

int main(int argc, char **argv)
{
    static int fetched[INTS];
    int rank, *target, wrong = 0;
    MPI_Win win;
    MPI_Datatype vector;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof fetched, MPI_INFO_NULL, &target);
    for (int i = 0; i < INTS; i++)
        target[i] = 1000 + i;
    MPI_Type_vector(INTS / 4, 2, 4, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    MPI_Win_create(target, sizeof fetched, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
        MPI_Rget(fetched, 1, vector, 1, 0, 1, vector, win, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        wrong = count_wrong(fetched);
        MPI_Win_unlock(1, win);
        printf("wrong ints after MPI_Wait: expected 0, observed %d (after the unlock: %d)\n", wrong,
               count_wrong(fetched));
        fflush(stdout);
    }
    MPI_Win_free(&win);
    MPI_Type_free(&vector);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong != 0;
}
