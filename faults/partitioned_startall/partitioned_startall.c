/* Rank 0 sends a partitioned message to each of the others, and starts both at once. */
#include <mpi.h>
#include <stdio.h>

#define PARTITIONS 4

int main(int argc, char **argv)
{
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    int rank, values[2][PARTITIONS] = {0}, wrong = 0;
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int count = rank == 0 ? 2 : 1;
    for (int i = 0; rank == 0 && i < count; i++)
        MPI_Psend_init(values[i], PARTITIONS, 1, MPI_INT, i + 1, 1, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &requests[i]);
    if (rank > 0)
        MPI_Precv_init(values[0], PARTITIONS, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_INFO_NULL,
                       requests);
    MPI_Startall(count, requests);
    for (int i = 0; rank == 0 && i < count * PARTITIONS; i++) {
        values[i / PARTITIONS][i % PARTITIONS] = i + 1;
        MPI_Pready(i % PARTITIONS, requests[i / PARTITIONS]);
    }
    for (int i = 0; i < count; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        MPI_Request_free(&requests[i]);
    }
    for (int i = 0; rank > 0 && i < PARTITIONS; i++)
        wrong += values[0][i] != (rank - 1) * PARTITIONS + i + 1;
    printf("rank %d: expected 0 wrong, observed %d\n", rank, wrong);
    MPI_Finalize();
    return wrong > 0;
#else
    (void)argc, (void)argv;
    return 77;
#endif
}
