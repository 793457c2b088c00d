/* The root sends no ints, and each rank receives one element of a type without data. The
 * signatures are equal. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int unused[2] = {0}, none[2] = {0};
    MPI_Datatype empty;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    MPI_Iscatterv(unused, none, none, MPI_INT, unused + 1, 1, empty, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_Finalize();
    return 0;
}
