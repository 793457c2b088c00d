/* How a file in operations/ describes one collective, for all three of its forms. */
#ifndef VMB_COLLECTIVE_H
#define VMB_COLLECTIVE_H

#include "engine/call.h"
#include "options/settings.h"

/* Most of these also decide which options a program accepts. */
enum vmb_trait {
    VMB_ROOT_SENDS = VMB_FIRST_FAMILY_FEATURE << 0,    /* otherwise every rank does */
    VMB_ROOT_RECEIVES = VMB_FIRST_FAMILY_FEATURE << 1, /* likewise */
    VMB_PERSONAL = VMB_FIRST_FAMILY_FEATURE << 2,      /* each receiver gets data of its own */
    VMB_IN_PLACE = VMB_FIRST_FAMILY_FEATURE << 3,      /* takes MPI_IN_PLACE */
    VMB_PEER_COUNTS = VMB_FIRST_FAMILY_FEATURE << 4,   /* the v and w forms */
    VMB_PEER_TYPES = VMB_FIRST_FAMILY_FEATURE << 5,    /* the w forms */
    VMB_NEIGHBORS = VMB_FIRST_FAMILY_FEATURE << 6,
    VMB_REDUCES = VMB_FIRST_FAMILY_FEATURE << 7,
    VMB_USER_OP_ONLY = VMB_FIRST_FAMILY_FEATURE << 8,
    VMB_NO_DATA = VMB_FIRST_FAMILY_FEATURE << 9,
    VMB_OVERLAPS = VMB_FIRST_FAMILY_FEATURE << 10, /* added by the non-blocking form */
};

#define VMB_ROOTED (VMB_ROOT_SENDS | VMB_ROOT_RECEIVES)

/* One rank's part in one call. */
struct vmb_place {
    int rank, ranks, root;
    uint64_t count; /* elements in a block, or in a reduction's whole vector */
    bool in_place, uneven;
};

/* The elements [first, first + count) of the reduction over the ranks [0, operands). With no
 * operands the buffer must exist, but its contents are undefined. */
struct vmb_share {
    uint64_t first, count;
    int operands;
};

struct vmb_collective {
    const char *function;         /* after "MPI_" */
    const char *name;             /* after "osu_"; NULL for `function` in lower case */
    const char *stem;             /* of the titles; NULL for `function` */
    const char *nonblocking_stem; /* NULL for "Non-blocking " and `stem` */
    unsigned traits;
    int (*call)(const struct vmb_arguments *a);
    /* Reductions only. NULL: every receiver gets the whole vector, reduced over all ranks. */
    struct vmb_share (*share)(const struct vmb_place *place);
    /* Reductions only: the vectors that the busiest rank must send at least. NULL for one. */
    double (*bus_factor)(int ranks);
};

/* A program is the engine linked with one file that defines this, and with one of forms/. */
extern const struct vmb_collective vmb_collective;

static inline double vmb_others_fraction(int ranks)
{
    return (ranks - 1.0) / ranks;
}

static inline double vmb_allreduce_bus_factor(int ranks)
{
    return 2 * vmb_others_fraction(ranks);
}

#endif
