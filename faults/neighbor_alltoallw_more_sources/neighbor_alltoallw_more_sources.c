/* MPI_Neighbor_alltoallw with unequal counts, and more sources than destinations. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    /* Edges: 0 to 1, 1 to 0, 1 to 1, and 0 to 1 again. Rank 0 sends 3 bytes twice. */
    int sources[2][3] = {{1}, {0, 1, 0}}, destinations[2][2] = {{1, 1}, {0, 1}}, ones[] = {1, 1, 1};
    int send_counts[2][2] = {{3, 3}, {2, 1}}, receive_counts[2][3] = {{2}, {3, 1, 3}};
    MPI_Aint send_offsets[] = {0, 0}, receive_offsets[] = {0, 4, 8};
    MPI_Datatype types[] = {MPI_CHAR, MPI_CHAR, MPI_CHAR};
    MPI_Comm graph;
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank == 0 ? 1 : 3, sources[rank], ones, 2,
                                   destinations[rank], ones, MPI_INFO_NULL, 0, &graph);
    for (int empty = 0; empty < 2; empty++) {
        const char *expected = empty ? "....x......." : "abc.x...abc.";
        char received[] = "............";
        if (empty) /* and then nothing, twice */
            send_counts[0][0] = send_counts[0][1] = receive_counts[1][0] = receive_counts[1][2] = 0;
        MPI_Neighbor_alltoallw(rank == 0 ? "abc" : "xyz", send_counts[rank], send_offsets, types,
                               received, receive_counts[rank], receive_offsets, types, graph);
        if (rank == 1) {
            printf("expected %s, observed %s\n", expected, received);
            wrong |= strcmp(expected, received) != 0;
        }
    }
    MPI_Comm_free(&graph);
    MPI_Finalize();
    return wrong;
}
