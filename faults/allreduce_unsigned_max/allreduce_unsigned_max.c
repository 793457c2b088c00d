/* MAX of unsigned values, one with the top bit set. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    unsigned long mine = rank == 0 ? 1 : ULONG_MAX, largest = 0;
    MPI_Allreduce(&mine, &largest, 1, MPI_UNSIGNED_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("MAX(1, %lu): expected %lu, observed %lu\n", ULONG_MAX, ULONG_MAX, largest);
    MPI_Finalize();
    return largest != ULONG_MAX;
}
