/* A put of one byte into MPI_Win_allocate windows of several sizes. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int sizes[] = {1, 2, 4, 8, 16, 128, 136, 144, 152};
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        unsigned char sent = 42, *base;
        MPI_Win win;
        MPI_Win_allocate(sizes[i], 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
        base[0] = 0;
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Put(&sent, 1, MPI_BYTE, 1, 0, 1, MPI_BYTE, win);
        MPI_Win_fence(0, win);
        if (rank == 1) {
            printf("window of %d bytes: expected %d, observed %d\n", sizes[i], sent, base[0]);
            wrong |= base[0] != sent;
        }
        MPI_Win_free(&win);
    }
    MPI_Finalize();
    return wrong;
}
