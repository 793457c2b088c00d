/* In place, with one type for a rank's own, empty block and another for its peer's. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Datatype pair;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    int values[] = {100 + rank, 200 + rank};
    const int counts[] = {rank ? 2 : 0, rank ? 0 : 1}, places[] = {0, 0};
    const MPI_Datatype types[] = {MPI_INT, pair};
    MPI_Ialltoallw(MPI_IN_PLACE, counts, places, types, values, counts, places, types,
                   MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rank %d: expected %d %d, observed %d %d\n", rank, 101 - rank, 201 - rank, values[0],
           values[1]);
    MPI_Finalize();
    return values[0] != 101 - rank || values[1] != 201 - rank;
}
