/* The root receives each rank's numbers in a type that lies just before the address given.
 * The library damages its heap; whether that shows depends on the count. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 5

int main(int argc, char **argv)
{
    const int length = COUNT, displacement = -COUNT;
    short sent[COUNT], received[2 * COUNT] = {0};
    int rank, wrong = 0;
    MPI_Datatype before;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_indexed(1, &length, &displacement, MPI_SHORT, &before);
    MPI_Type_commit(&before);
    for (int i = 0; i < COUNT; i++)
        sent[i] = (short)(rank * COUNT + i);
    MPI_Gather(sent, COUNT, MPI_SHORT, &received[COUNT], 1, before, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < 2 * COUNT; i++) {
        if (received[i] != i) {
            printf("expected %d, observed %d\n", i, received[i]);
            wrong = 1;
        }
    }
    MPI_Type_free(&before);
    MPI_Finalize();
    return wrong;
}
