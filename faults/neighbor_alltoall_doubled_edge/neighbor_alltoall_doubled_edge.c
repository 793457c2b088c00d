/* MPI_Neighbor_alltoall on a graph with the edges 0,1 0,1 1,0 1,0. The standard defines it
 * by sends and receives in the order of the neighbor lists, so block k must arrive as block k. */
#include <mpi.h>
#include <stdio.h>

static int report(const char *call, const int *received, int rank)
{
    const int first = 10 * (1 - rank);
    if (rank == 0)
        printf("%s: expected %d %d, observed %d %d\n", call, first, first + 1, received[0],
               received[1]);
    return received[0] != first || received[1] != first + 1;
}

int main(int argc, char **argv)
{
    int rank, ones[] = {1, 1}, places[] = {0, 1}, received[5][2] = {{0}};
    MPI_Comm graph;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int peers[] = {1 - rank, 1 - rank}, sent[] = {10 * rank, 10 * rank + 1};
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, peers, ones, 2, peers, ones, MPI_INFO_NULL, 0,
                                   &graph);
    MPI_Neighbor_alltoall(sent, 1, MPI_INT, received[0], 1, MPI_INT, graph);
    MPI_Ineighbor_alltoall(sent, 1, MPI_INT, received[1], 1, MPI_INT, graph, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Neighbor_alltoallv(sent, ones, places, MPI_INT, received[2], ones, places, MPI_INT, graph);
    const MPI_Aint offsets[] = {0, sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Neighbor_alltoallw(sent, ones, offsets, types, received[3], ones, offsets, types, graph);
    MPI_Ineighbor_alltoallw(sent, ones, offsets, types, received[4], ones, offsets, types, graph,
                            &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int wrong = report("alltoall", received[0], rank);
    wrong |= report("ialltoall", received[1], rank);
    wrong |= report("alltoallv", received[2], rank);
    wrong |= report("alltoallw", received[3], rank);
    wrong |= report("ialltoallw", received[4], rank);
    fflush(stdout);
    MPI_Comm_free(&graph);
    MPI_Finalize();
    return wrong;
}
