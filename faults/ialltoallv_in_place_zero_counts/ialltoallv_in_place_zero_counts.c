/* In place, with long blocks, some of them empty. */
#include <mpi.h>
#include <stdio.h>

#define RANKS 4
#define ROOM 503

int main(int argc, char **argv)
{
    static const int lengths[] = {378, ROOM, 252, 0};
    static long blocks[RANKS][ROOM];
    int rank, counts[RANKS], places[RANKS], wrong = 0;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < 20; round++) {
        for (int peer = 0; peer < RANKS; peer++) {
            counts[peer] = lengths[(rank + peer) % 4];
            places[peer] = peer * ROOM;
            for (int i = 0; i < ROOM; i++)
                blocks[peer][i] = 100 * round + 10 * rank + peer;
        }
        MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_LONG, blocks, counts, places, MPI_LONG,
                       MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int peer = 0; peer < RANKS; peer++) {
            for (int i = 0; i < counts[peer]; i++)
                wrong += blocks[peer][i] != 100 * round + 10 * peer + rank;
        }
    }
    printf("rank %d: expected 0 wrong, observed %d\n", rank, wrong);
    MPI_Finalize();
    return wrong > 0;
}
