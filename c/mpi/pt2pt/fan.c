#include "fan.h"

#include "base/heap.h"
#include "mpi/nodes.h"

#include <stdlib.h>

static const char *name_of(const struct vmb_nodes *nodes, int node)
{
    size_t rank = 0;
    while (nodes->of_rank[rank] != node)
        rank++;
    return nodes->names.word[rank];
}

/* On rank 0. */
static void check_nodes(const struct vmb_nodes *nodes, struct vmb_error *error)
{
    int *ranks_on = vmb_allocate((size_t)nodes->count, sizeof *ranks_on), odd = 1;
    for (size_t rank = 0; rank < nodes->names.count; rank++)
        ranks_on[nodes->of_rank[rank]]++;
    while (odd < nodes->count && ranks_on[odd] == ranks_on[0])
        odd++;
    if (nodes->count == 1)
        vmb_fail(error, VMB_ONE_NODE, "needs at least 2 nodes, and all ranks are on '%s'",
                 name_of(nodes, 0));
    else if (odd < nodes->count)
        vmb_fail(error, VMB_UNEVEN_NODES,
                 "needs the same number of ranks on every node, but '%s' has %d and '%s' has %d",
                 name_of(nodes, 0), ranks_on[0], name_of(nodes, odd), ranks_on[odd]);
    free(ranks_on);
}

static void find_peers(struct pt2pt_fan *fan, const struct vmb_nodes *nodes,
                       const struct vmb_comm *comm)
{
    const int own_node = nodes->of_rank[comm->rank];
    int own_place = 0, *places = vmb_allocate((size_t)nodes->count, sizeof *places);
    for (int rank = 0; rank < comm->rank; rank++)
        own_place += nodes->of_rank[rank] == own_node;
    fan->is_hub = own_node == 0;
    fan->streams = comm->ranks - comm->ranks / nodes->count;
    fan->peers = fan->is_hub ? nodes->count - 1 : 1;
    fan->peer = vmb_allocate((size_t)fan->peers, sizeof *fan->peer);
    for (int rank = 0; rank < comm->ranks; rank++) {
        const int node = nodes->of_rank[rank];
        if (places[node]++ == own_place && (node == 0) != fan->is_hub)
            fan->peer[fan->is_hub ? node - 1 : 0] = rank;
    }
    free(places);
}

bool pt2pt_find_fan(struct pt2pt_fan *fan, const struct vmb_comm *comm, struct vmb_error *error)
{
    struct vmb_nodes nodes = vmb_find_nodes(comm);
    if (comm->rank == 0)
        check_nodes(&nodes, error);
    const bool is_even = vmb_agree(comm, error);
    if (is_even) {
        vmb_share_nodes(comm, &nodes);
        find_peers(fan, &nodes, comm);
    }
    vmb_nodes_free(&nodes);
    return is_even;
}
