/* Only starts MPI, and tells the rank count and the library. */
#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_library_version(version, &length);
    printf("<%d ranks>%s\n", ranks, version);
    return MPI_Finalize();
}
