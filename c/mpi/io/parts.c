#include "parts.h"

#include "base/heap.h"
#include "checkers.h"
#include "data/words.h"

#include <stdlib.h>

static uint64_t own_node(void)
{
    char name[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    uint64_t hash = 0;
    PMPI_Get_processor_name(name, &length);
    for (int i = 0; i < length; i++)
        hash = vmb_mix(hash + (unsigned char)name[i]);
    return hash;
}

/* The parts in the order of their checkers, as a scatter takes them. */
struct hands {
    int *owner, *count, *start;
};

static struct hands hands_for(const uint64_t *node, int ranks)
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

/* Rank 0 alone chooses: a table on every rank would grow with the square of their number. */
struct io_parts io_deal_parts(const struct vmb_comm *comm)
{
    const uint64_t own = own_node();
    uint64_t *node = vmb_allocate(comm->rank == 0 ? (size_t)comm->ranks : 0, sizeof *node);
    PMPI_Gather(&own, sizeof own, MPI_BYTE, node, sizeof own, MPI_BYTE, 0, comm->harness);
    const struct hands hands = comm->rank == 0 ? hands_for(node, comm->ranks) : (struct hands){0};

    struct io_parts parts = {0};
    PMPI_Scatter(hands.count, 1, MPI_INT, &parts.count, 1, MPI_INT, 0, comm->harness);
    parts.owner = vmb_allocate((size_t)parts.count, sizeof *parts.owner);
    PMPI_Scatterv(hands.owner, hands.count, hands.start, MPI_INT, parts.owner, parts.count, MPI_INT,
                  0, comm->harness);
    free(hands.owner);
    free(hands.count);
    free(hands.start);
    free(node);
    return parts;
}
