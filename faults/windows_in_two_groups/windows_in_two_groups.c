/* Two halves of the world make windows at the same time, and each must get its own. */
#include <mpi.h>
#include <stdio.h>

#define WINDOWS 200

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Comm half;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    for (int i = 0; i < WINDOWS; i++) {
        int *memory;
        MPI_Win win;
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Win_allocate(64, 1, MPI_INFO_NULL, half, &memory, &win);
        MPI_Win_fence(0, win);
        MPI_Put(&rank, 1, MPI_INT, 1 - rank % 2, 0, 1, MPI_INT, win);
        MPI_Win_fence(0, win);
        MPI_Barrier(MPI_COMM_WORLD);
        if (*memory != (rank ^ 1) && !wrong++)
            printf("window %d of rank %d: expected %d, observed %d\n", i, rank, rank ^ 1, *memory);
        MPI_Win_free(&win);
    }
    MPI_Comm_free(&half);
    MPI_Finalize();
    return wrong > 0;
}
