#include "nodes.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

struct member {
    char node[MPI_MAX_PROCESSOR_NAME];
    int rank;
};

static int by_node(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    const int order = strcmp(a->node, b->node);
    return order != 0 ? order : a->rank - b->rank;
}

static int ranks_on_node(const struct member *first, const struct member *end)
{
    const struct member *next = first + 1;
    while (next < end && strcmp(next->node, first->node) == 0)
        next++;
    return (int)(next - first);
}

static bool has_even_nodes(const struct member *all, int ranks, int per_node,
                           struct vmb_error *error)
{
    if (per_node == ranks)
        return vmb_fail(error, VMB_ONE_NODE, "needs at least 2 nodes, and all ranks are on '%s'",
                        all->node);
    for (const struct member *first = all; first < all + ranks; first += per_node) {
        const int here = ranks_on_node(first, all + ranks);
        if (here != per_node)
            return vmb_fail(
                error, VMB_UNEVEN_NODES,
                "needs the same number of ranks on every node, but '%s' has %d and '%s' has %d",
                all->node, per_node, first->node, here);
    }
    return true;
}

bool pt2pt_find_fan(struct pt2pt_fan *fan, const struct vmb_comm *comm, struct vmb_error *error)
{
    struct member own = {.rank = comm->rank}, *all = vmb_allocate((size_t)comm->ranks, sizeof *all);
    int length = 0, place = 0;
    MPI_Get_processor_name(own.node, &length);
    PMPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, comm->harness);
    qsort(all, (size_t)comm->ranks, sizeof *all, by_node);
    const int per_node = ranks_on_node(all, all + comm->ranks);
    const bool is_even = has_even_nodes(all, comm->ranks, per_node, error);
    if (is_even) {
        while (all[place].rank != comm->rank)
            place++;
        fan->is_hub = place < per_node;
        fan->streams = comm->ranks - per_node;
        fan->peers = fan->is_hub ? fan->streams / per_node : 1;
        fan->peer = vmb_allocate((size_t)fan->peers, sizeof *fan->peer);
        for (int i = 0; i < fan->peers; i++)
            fan->peer[i] = all[fan->is_hub ? place + (i + 1) * per_node : place % per_node].rank;
    }
    free(all);
    return is_even;
}
