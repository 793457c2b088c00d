/* A root scatters to another group, which receives each block as one contiguous type. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 1024

int main(int argc, char **argv)
{
    int rank, sent[2 * COUNT], received[COUNT] = {0}, wrong = 0;
    MPI_Comm group, inter;
    MPI_Datatype block;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank == 0, 0, &inter);
    MPI_Type_contiguous(COUNT, MPI_INT, &block);
    MPI_Type_commit(&block);
    for (int i = 0; i < 2 * COUNT; i++)
        sent[i] = i + 1;
    /* The send arguments are significant at the root only, and the others everywhere else. */
    MPI_Scatter(sent, COUNT, MPI_INT, received, 1, block, rank ? 0 : MPI_ROOT, inter);
    for (int i = 0; rank > 0 && i < COUNT && !wrong; i++) {
        wrong = received[i] != sent[(rank - 1) * COUNT + i];
        if (wrong)
            printf("rank %d: expected %d, observed %d\n", rank, sent[(rank - 1) * COUNT + i],
                   received[i]);
    }
    MPI_Finalize();
    return wrong;
}
