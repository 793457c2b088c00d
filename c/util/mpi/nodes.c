#include "mpi/nodes.h"

#include "base/heap.h"
#include "base/host.h"

#include <stdlib.h>
#include <string.h>

struct resident {
    const char *node;
    size_t rank;
};

static int by_node(const void *left, const void *right)
{
    const struct resident *a = left, *b = right;
    return strcmp(a->node, b->node);
}

struct vmb_nodes vmb_find_nodes(const struct vmb_comm *comm)
{
    const struct vmb_words names = vmb_comm_gather_text(comm, vmb_host_name().chars);
    struct vmb_nodes nodes = {.names = names, .of_rank = vmb_allocate(names.count, sizeof(int))};
    struct resident *all = vmb_allocate(names.count, sizeof *all);
    for (size_t rank = 0; rank < names.count; rank++)
        all[rank] = (struct resident){names.word[rank], rank};
    qsort(all, names.count, sizeof *all, by_node);
    for (size_t i = 0; i < names.count; i++) {
        nodes.count += i == 0 || by_node(&all[i - 1], &all[i]) != 0;
        nodes.of_rank[all[i].rank] = nodes.count - 1;
    }
    free(all);
    return nodes;
}

void vmb_share_nodes(const struct vmb_comm *comm, struct vmb_nodes *nodes)
{
    nodes->of_rank = vmb_reallocate(nodes->of_rank, (size_t)comm->ranks, sizeof(int));
    vmb_comm_broadcast(comm, nodes->of_rank, (size_t)comm->ranks * sizeof(int), 0);
    vmb_comm_broadcast(comm, &nodes->count, sizeof nodes->count, 0);
}

void vmb_nodes_free(struct vmb_nodes *nodes)
{
    vmb_words_free(&nodes->names);
    free(nodes->of_rank);
}
