/* One rank passes no ints, and the other one element of a type without data. The two
 * signatures are equal. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, unused = 0, received[2] = {0};
    MPI_Datatype empty;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Datatype type = rank ? empty : MPI_INT;
    MPI_Allgather(&unused, rank, type, received, rank, type, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
