/* 2 ranks. MIN of MPI_OFFSET values, one of them negative. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Offset mine = rank == 0 ? -1 : 1, smallest = 0;
    MPI_Allreduce(&mine, &smallest, 1, MPI_OFFSET, MPI_MIN, MPI_COMM_WORLD);
    if (rank == 0)
        printf("MIN(-1, 1): expected -1, observed %lld\n", (long long)smallest);
    MPI_Finalize();
    return smallest != -1;
}
