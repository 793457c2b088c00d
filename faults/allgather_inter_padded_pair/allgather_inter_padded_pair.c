/* An allgather of a pair type with padding between two groups. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 1362

int main(int argc, char **argv)
{
    static struct {
        long value;
        int location;
    } own[COUNT], other[COUNT];
    int rank, wrong = 0;
    MPI_Comm inter;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
    for (int i = 0; i < COUNT; i++)
        own[i].value = own[i].location = i;
    MPI_Allgather(own, COUNT, MPI_LONG_INT, other, COUNT, MPI_LONG_INT, inter);
    for (int i = 0; i < COUNT && !wrong; i++) {
        wrong = other[i].value != i || other[i].location != i;
        if (wrong)
            printf("pair %d is not the expected one\n", i);
    }
    MPI_Finalize();
    return wrong;
}
