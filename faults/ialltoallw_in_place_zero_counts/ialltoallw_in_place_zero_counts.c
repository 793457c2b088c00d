/* A non-blocking alltoallw in place, in which one rank has no data at all. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, data[2] = {0}, places[] = {0, sizeof(int)};
    MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int counts[] = {rank == 0, 0};
    MPI_Ialltoallw(MPI_IN_PLACE, counts, places, types, data, counts, places, types, MPI_COMM_WORLD,
                   &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_Finalize();
    return 0;
}
