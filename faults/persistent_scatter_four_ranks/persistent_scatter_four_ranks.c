/* A persistent scatter from the last rank, started three times. Tests nothing before
 * MPI 4. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#if MPI_VERSION >= 4
    int sent[4] = {10, 11, 12, 13}, received;
    MPI_Request request;
    MPI_Scatter_init(sent, 1, MPI_INT, &received, 1, MPI_INT, 3, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &request);
    for (int start = 0; start < 3; start++) {
        received = 0;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        if (received != 10 + rank) {
            printf("start %d: expected %d, observed %d\n", start, 10 + rank, received);
            wrong = 1;
        }
    }
    MPI_Request_free(&request);
#endif
    MPI_Finalize();
    return wrong;
}
