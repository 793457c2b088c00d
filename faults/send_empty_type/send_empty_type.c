/* A message of one element of a datatype that has an extent but no data must arrive. */
#include <mpi.h>

#define BYTES 16

int main(int argc, char **argv)
{
    char unused[BYTES] = {0};
    int rank;
    MPI_Datatype nothing, empty;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(0, MPI_CHAR, &nothing);
    MPI_Type_create_resized(nothing, 0, BYTES, &empty);
    MPI_Type_commit(&empty);
    if (rank == 0)
        MPI_Send(unused, 1, empty, 1, 0, MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(unused, 1, empty, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&nothing);
    MPI_Type_free(&empty);
    MPI_Finalize();
    return 0;
}
