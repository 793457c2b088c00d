/* One group sends no ints, and the other's root receives one element of a type without
 * data. The signatures are equal. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank, unused[2] = {0};
    MPI_Comm inter;
    MPI_Datatype empty;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Gather(unused, 0, MPI_INT, unused + 1, 1, empty, rank ? 0 : MPI_ROOT, inter);
    MPI_Finalize();
    return 0;
}
