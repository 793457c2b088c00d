/* A blocking gather of a pair type with padding, on four ranks. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 681
#define RANKS 4

int main(int argc, char **argv)
{
    static struct {
        double value;
        int location;
    } own[COUNT], all[RANKS * COUNT];
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        own[i].value = own[i].location = rank * COUNT + i;
    MPI_Gather(own, COUNT, MPI_DOUBLE_INT, all, COUNT, MPI_DOUBLE_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < RANKS * COUNT; i++)
        wrong += all[i].value != i || all[i].location != i;
    printf("rank %d: %d wrong pairs\n", rank, wrong);
    MPI_Finalize();
    return wrong != 0;
}
