/* MAX of MPI_Offset values, which are signed, one of them negative. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Offset offset = rank == 0 ? 1 : -1;
    MPI_Allreduce(MPI_IN_PLACE, &offset, 1, MPI_OFFSET, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("MAX(1, -1): expected 1, observed %lld\n", (long long)offset);
    MPI_Finalize();
    return offset != 1;
}
