/* A window starts at the address that MPI_Win_create was given, however it is aligned. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static _Alignas(4096) int memory[2048];
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int start = 0; start <= 8; start++) {
        const int sent = 100 + start;
        MPI_Win win;
        MPI_Win_create(&memory[start], 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Put(&sent, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        MPI_Win_fence(0, win);
        if (rank == 1 && memory[start] != sent) {
            printf("%zu bytes past a page boundary: expected %d, observed %d\n",
                   start * sizeof(int), sent, memory[start]);
            wrong = 1;
        }
        MPI_Win_free(&win);
    }
    MPI_Finalize();
    return wrong;
}
