/* Each sends one element of a long type, and the root receives as many chars. The
 * signatures are equal. */
#include <mpi.h>

#define BYTES 30000

int main(int argc, char **argv)
{
    static char own[BYTES], all[2 * BYTES];
    MPI_Datatype whole;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(BYTES, MPI_CHAR, &whole);
    MPI_Type_commit(&whole);
    MPI_Gather(own, 1, whole, all, BYTES, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Type_free(&whole);
    MPI_Finalize();
    return 0;
}
