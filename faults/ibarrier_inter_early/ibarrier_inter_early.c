/* In a barrier between two groups of two, world rank 1 enters a second late. No rank of
 * the other group may leave before that, so none can have told it of leaving. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, has_left = 0;
    MPI_Comm half, inter;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    for (const double until = MPI_Wtime() + 1; rank == 1 && !has_left && MPI_Wtime() < until;)
        MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &has_left, MPI_STATUS_IGNORE);
    MPI_Ibarrier(inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank >= 2)
        MPI_Send(NULL, 0, MPI_INT, 1, 1, MPI_COMM_WORLD);
    for (int from = 2; rank == 1 && from < 4; from++)
        MPI_Recv(NULL, 0, MPI_INT, from, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (has_left)
        printf("expected the other group to wait for rank 1, observed a rank of it leave\n");
    MPI_Finalize();
    return has_left;
}
