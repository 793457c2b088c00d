#include "owners.h"

#include "base/heap.h"
#include "matching.h"

#include <stdlib.h>

struct claim {
    int has_data, seen;
};

/* Rank 0's. The first two are by rank, and the rest by block. */
struct tables {
    int *count, *start;
    uint64_t *expected, *observed;
    int *slot, *owner;
    int blocks;
};

static struct tables tables_for(const struct claim *claims, const uint64_t *digests, int ranks,
                                int slots)
{
    const size_t length = (size_t)ranks * (size_t)slots;
    struct tables tables = {.count = vmb_allocate((size_t)ranks, sizeof(int)),
                            .start = vmb_allocate((size_t)ranks, sizeof(int)),
                            .expected = vmb_allocate(length, sizeof(uint64_t)),
                            .observed = vmb_allocate(length, sizeof(uint64_t)),
                            .slot = vmb_allocate(length, sizeof(int)),
                            .owner = vmb_allocate(length, sizeof(int))};
    for (int rank = 0, start = 0; rank < ranks; start += claims[rank++].seen) {
        tables.count[rank] = claims[rank].seen;
        tables.start[rank] = start;
        for (int slot = rank * slots; claims[rank].has_data && slot < (rank + 1) * slots; slot++) {
            tables.expected[tables.blocks] = digests[slot];
            tables.slot[tables.blocks++] = slot;
        }
    }
    return tables;
}

void io_find_owners(const struct vmb_comm *comm, const uint64_t *own, bool has_data, int slots,
                    const struct io_seen_blocks *seen)
{
    const int listed = comm->rank == 0 ? comm->ranks : 0;
    const struct claim claim = {has_data, seen->count};
    struct claim *claims = vmb_allocate((size_t)listed, sizeof *claims);
    uint64_t *digests = vmb_allocate((size_t)listed * (size_t)slots, sizeof *digests);
    PMPI_Gather(&claim, sizeof claim, MPI_BYTE, claims, sizeof claim, MPI_BYTE, 0, comm->harness);
    PMPI_Gather(own, slots, MPI_UINT64_T, digests, slots, MPI_UINT64_T, 0, comm->harness);
    const struct tables tables = tables_for(claims, digests, listed, slots);
    PMPI_Gatherv(seen->digest, seen->count, MPI_UINT64_T, tables.observed, tables.count,
                 tables.start, MPI_UINT64_T, 0, comm->harness);
    io_match_digests(tables.expected, tables.observed, tables.blocks, tables.owner);
    for (int i = 0; i < tables.blocks; i++)
        tables.owner[i] = tables.slot[tables.owner[i]];
    PMPI_Scatterv(tables.owner, tables.count, tables.start, MPI_INT, seen->owner, seen->count,
                  MPI_INT, 0, comm->harness);
    free(tables.count);
    free(tables.start);
    free(tables.expected);
    free(tables.observed);
    free(tables.slot);
    free(tables.owner);
    free(digests);
    free(claims);
}
