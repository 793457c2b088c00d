/* MPI_IN_PLACE at root 1, with more than 2,048 bytes. */
#include <mpi.h>
#include <stdio.h>

enum {
    COUNT = 513,
    ROOT = 1
};

int main(int argc, char **argv)
{
    int rank, ranks, values[COUNT], wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    MPI_Reduce(rank == ROOT ? MPI_IN_PLACE : values, rank == ROOT ? values : NULL, COUNT, MPI_INT,
               MPI_SUM, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT) {
        for (int i = 0; i < COUNT; i++)
            wrong += values[i] != i * ranks;
        printf("wrong sums: expected 0, observed %d\n", wrong);
    }
    MPI_Finalize();
    return wrong != 0;
}
