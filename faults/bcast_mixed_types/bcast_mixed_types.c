/* The root sends one element of a long type, and the others receive as many chars. The
 * signatures are equal. */
#include <mpi.h>

#define BYTES 30000

int main(int argc, char **argv)
{
    static char data[BYTES];
    int rank;
    MPI_Datatype whole;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(BYTES, MPI_CHAR, &whole);
    MPI_Type_commit(&whole);
    MPI_Bcast(data, rank == 0 ? 1 : BYTES, rank == 0 ? whole : MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Type_free(&whole);
    MPI_Finalize();
    return 0;
}
