/* Even ranks send one contiguous type and receive 3000 ints, and odd ranks the reverse. */
#include <mpi.h>
#include <stdio.h>

#define RANKS 4
#define COUNT 3000

int main(int argc, char **argv)
{
    static int own[COUNT], all[RANKS * COUNT];
    int rank, counts[RANKS], places[RANKS], wrong = 0;
    MPI_Datatype block;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(COUNT, MPI_INT, &block);
    MPI_Type_commit(&block);
    for (int i = 0; i < COUNT; i++)
        own[i] = rank * COUNT + i;
    for (int i = 0; i < RANKS; i++) {
        counts[i] = rank % 2 ? 1 : COUNT;
        places[i] = i * counts[i];
    }
    if (rank % 2)
        MPI_Allgatherv(own, COUNT, MPI_INT, all, counts, places, block, MPI_COMM_WORLD);
    else
        MPI_Allgatherv(own, 1, block, all, counts, places, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < RANKS * COUNT; i++)
        wrong += all[i] != i;
    printf("rank %d: expected 0 wrong, observed %d\n", rank, wrong);
    MPI_Finalize();
    return wrong > 0;
}
