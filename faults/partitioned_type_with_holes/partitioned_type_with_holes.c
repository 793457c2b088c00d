/* Each of two partitions is one element of a type with a hole. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    int rank;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char sent[] = "a.bc.d", received[5] = "";
    MPI_Datatype vector;
    MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
    MPI_Type_commit(&vector);
    if (rank == 0)
        MPI_Psend_init(sent, 2, 1, vector, 1, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    if (rank == 1)
        MPI_Precv_init(received, 2, 2, MPI_CHAR, 0, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    if (rank < 2) {
        MPI_Start(&request);
        if (rank == 0)
            MPI_Pready_range(0, 1, request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    if (rank == 1)
        printf("expected abcd, observed %s\n", received);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 1 && strcmp(received, "abcd") != 0;
#else
    (void)argc, (void)argv;
    return 77;
#endif
}
