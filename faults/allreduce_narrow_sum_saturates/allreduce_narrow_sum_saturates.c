/* An unsigned 8-bit sum that wraps in C. A warning: the standard leaves it open. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    unsigned char mine[17], sums[17];
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(mine, rank == 0 ? 215 : 47, sizeof mine);
    MPI_Allreduce(mine, sums, sizeof mine, MPI_UINT8_T, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("215 + 47: expected 6, observed %d\n", sums[0]);
    MPI_Finalize();
    return sums[0] != 6;
}
