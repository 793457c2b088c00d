/* A non-blocking gather of a pair type with padding, which an inner rank passes on. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 681

int main(int argc, char **argv)
{
    static struct {
        long value;
        int location;
    } own[COUNT], all[4 * COUNT];
    int rank, wrong = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        own[i].value = own[i].location = rank * COUNT + i;
    MPI_Igather(own, COUNT, MPI_LONG_INT, all, COUNT, MPI_LONG_INT, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    for (int i = 0; rank == 0 && i < 4 * COUNT && !wrong; i++) {
        wrong = all[i].value != i || all[i].location != i;
        if (wrong)
            printf("expected (%d, %d), observed (%ld, %d)\n", i, i, all[i].value, all[i].location);
    }
    MPI_Finalize();
    return wrong;
}
