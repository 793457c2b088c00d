#include "engine/arguments.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <limits.h>
#include <stdlib.h>

static uint64_t displacement_of(const struct vmb_trial *trial, const struct vmb_block *block)
{
    return trial->traits & VMB_PEER_TYPES ? block->at * trial->extent : block->at;
}

static uint64_t share_of(const struct vmb_trial *trial, int rank)
{
    struct vmb_place place = trial->place;
    place.rank = rank;
    return trial->collective->share(&place).count;
}

static void set_entry(struct vmb_side *side, bool large, size_t index, uint64_t count,
                      uint64_t displacement)
{
    if (large) {
        ((MPI_Count *)side->counts)[index] = (MPI_Count)count;
        ((MPI_Aint *)side->displacements)[index] = (MPI_Aint)displacement;
    } else {
        ((int *)side->counts)[index] = (int)count;
        ((int *)side->displacements)[index] = (int)displacement;
    }
}

static void build_side(const struct vmb_trial *trial, const struct vmb_blocks *blocks, void *buffer,
                       struct vmb_side *side)
{
    const struct vmb_arguments *arguments = &trial->arguments;
    *side = (struct vmb_side){.buffer = buffer,
                              .count = blocks->count ? (MPI_Count)blocks->block[0].count : 0};
    if (!(trial->traits & VMB_PEER_COUNTS))
        return;
    /* The types end with a null handle. */
    const size_t entries = vmb_max(blocks->count, (uint64_t)trial->place.ranks) + 1;
    side->counts = vmb_allocate(entries, sizeof(MPI_Count));
    side->displacements = vmb_allocate(entries, sizeof(MPI_Aint));
    side->offsets = vmb_allocate(entries, sizeof(MPI_Aint));
    side->types = vmb_allocate(entries, sizeof(MPI_Datatype));
    side->types[blocks->count] = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct vmb_block *block = &blocks->block[i];
        uint64_t count = block->count;
        side->types[i] = arguments->type;
        /* Or a library that took one peer's type for all would pass. */
        if ((trial->traits & VMB_PEER_TYPES) && trial->place.uneven && i % 2 == 1 && count > 1 &&
            count <= INT_MAX) {
            MPI_Type_contiguous((int)count, arguments->type, &side->types[i]);
            MPI_Type_commit(&side->types[i]);
            count = 1;
        }
        set_entry(side, arguments->large, i, count, displacement_of(trial, block));
        side->offsets[i] = (MPI_Aint)(block->at * trial->extent);
    }
}

static void free_side(struct vmb_side *side, MPI_Datatype shared_type)
{
    for (MPI_Datatype *type = side->types; type && *type != MPI_DATATYPE_NULL; type++) {
        if (*type != shared_type)
            MPI_Type_free(type);
    }
    free(side->counts);
    free(side->displacements);
    free(side->offsets);
    free(side->types);
    *side = (struct vmb_side){0};
}

void vmb_arguments_free(struct vmb_trial *trial)
{
    free_side(&trial->arguments.send, trial->arguments.type);
    free_side(&trial->arguments.receive, trial->arguments.type);
}

void vmb_arguments_build(struct vmb_trial *trial)
{
    const struct vmb_arrangement *arrangement = &trial->arrangement;
    const struct vmb_collective_state *state = trial->state;
    struct vmb_arguments *arguments = &trial->arguments;
    vmb_arguments_free(trial);
    arguments->count = (MPI_Count)trial->message.count;
    arguments->type = trial->message.datatype;
    arguments->root = trial->place.root;
    arguments->is_root = trial->place.rank == trial->place.root;
    arguments->comm = trial->traits & VMB_NEIGHBORS ? state->topology.comm : trial->run->job.comm;
    arguments->request = &trial->request;
    build_side(trial, &arrangement->send,
               arrangement->sends_in_place ? MPI_IN_PLACE : state->send.mpi, &arguments->send);
    build_side(trial, &arrangement->receive,
               arrangement->receives_in_place ? MPI_IN_PLACE : state->receive.mpi,
               &arguments->receive);
    if ((trial->traits & VMB_REDUCES) && (trial->traits & VMB_PEER_COUNTS)) {
        for (int rank = 0; rank < trial->place.ranks; rank++)
            set_entry(&arguments->receive, arguments->large, (size_t)rank, share_of(trial, rank),
                      0);
    }
}

static bool side_overflows(const struct vmb_trial *trial, const struct vmb_blocks *blocks)
{
    const unsigned takes_offsets = VMB_NEIGHBORS | VMB_PEER_TYPES;
    const bool has_int_displacements =
        (trial->traits & VMB_PEER_COUNTS) && (trial->traits & takes_offsets) != takes_offsets;
    for (size_t i = 0; i < blocks->count; i++) {
        if (blocks->block[i].count > INT_MAX ||
            (has_int_displacements && displacement_of(trial, &blocks->block[i]) > INT_MAX))
            return true;
    }
    return false;
}

bool vmb_arguments_overflow(const struct vmb_trial *trial)
{
    const bool takes_only_shares = (trial->traits & VMB_REDUCES) && (trial->traits & VMB_PERSONAL);
    return side_overflows(trial, &trial->arrangement.receive) ||
           (!takes_only_shares && side_overflows(trial, &trial->arrangement.send));
}
