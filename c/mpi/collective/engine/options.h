/* The options that only collectives have. */
#ifndef VMB_COLLECTIVE_OPTIONS_H
#define VMB_COLLECTIVE_OPTIONS_H

#include "options/parser.h"

struct vmb_root_choice {
    bool rotates;
    int fixed;
};

/* A file of edges, or else a grid. */
struct vmb_topology_choice {
    const char *text, *file;
    int dimensions, radius;
};

struct vmb_collective_options {
    bool full, in_place, uneven, strict;
    struct vmb_root_choice root;
    struct vmb_topology_choice topology;
    uint64_t memory_limit; /* 0 for none */
    uint64_t test_calls;
    unsigned user_ops; /* a bit for each of vmb_user_ops */
};

/* Its settings are a struct vmb_collective_state. */
extern const struct vmb_option vmb_collective_option_table[];

#endif
