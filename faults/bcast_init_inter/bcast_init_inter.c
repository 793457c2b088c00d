/* A persistent broadcast to another group, whose root is not its group's first rank. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
#if MPI_VERSION >= 4
    int rank, data = 0, wrong = 0;
    MPI_Comm group, inter;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    const int root = rank == 0 ? MPI_PROC_NULL : rank == 1 ? MPI_ROOT : 1;
    MPI_Bcast_init(&data, 1, MPI_INT, root, inter, MPI_INFO_NULL, &request);
    for (int turn = 1; turn <= 3; turn++) {
        data = rank == 1 ? turn : 0;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
        if (rank >= 2 && data != turn)
            wrong = printf("rank %d: expected %d, observed %d\n", rank, turn, data);
    }
    MPI_Request_free(&request);
    MPI_Finalize();
    return wrong > 0;
#else
    (void)argc, (void)argv;
    return 77;
#endif
}
