#include "parts.h"

#include "base/heap.h"
#include "checkers.h"
#include "mpi/nodes.h"

#include <stdlib.h>

/* The parts in the order of their checkers, as a scatter takes them. */
struct hands {
    int *owner, *count, *start;
};

static struct hands hands_for(const int *node, int ranks)
{
    const size_t length = (size_t)ranks;
    const struct hands hands = {vmb_allocate(length, sizeof(int)),
                                vmb_allocate(length, sizeof(int)),
                                vmb_allocate(length, sizeof(int))};
    int *checker = vmb_allocate(length, sizeof *checker);
    io_choose_checkers(node, ranks, checker);
    for (int rank = 0; rank < ranks; rank++)
        hands.count[checker[rank]]++;
    for (int rank = 0, end = 0; rank < ranks; rank++)
        hands.start[rank] = end += hands.count[rank];
    for (int rank = ranks - 1; rank >= 0; rank--)
        hands.owner[--hands.start[checker[rank]]] = rank;
    free(checker);
    return hands;
}

struct io_parts io_deal_parts(const struct vmb_comm *comm)
{
    struct vmb_nodes nodes = vmb_find_nodes(comm);
    const struct hands hands =
        comm->rank == 0 ? hands_for(nodes.of_rank, comm->ranks) : (struct hands){0};

    struct io_parts parts = {0};
    PMPI_Scatter(hands.count, 1, MPI_INT, &parts.count, 1, MPI_INT, 0, comm->harness);
    parts.owner = vmb_allocate((size_t)parts.count, sizeof *parts.owner);
    PMPI_Scatterv(hands.owner, hands.count, hands.start, MPI_INT, parts.owner, parts.count, MPI_INT,
                  0, comm->harness);
    free(hands.owner);
    free(hands.count);
    free(hands.start);
    vmb_nodes_free(&nodes);
    return parts;
}
