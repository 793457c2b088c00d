/* Who exchanges with whom in a neighborhood collective. */
#pragma once

#include <stdbool.h>

#define VMB_NOBODY (-4)        /* beyond an open border; it names a pattern, as no rank does */
#define VMB_MOST_DIMENSIONS 19 /* 3^20 ranks do not fit an int */

struct vmb_ranks {
    int *rank;
    int count;
};

struct vmb_neighbors {
    struct vmb_ranks sources, destinations;
    bool is_cartesian;
};

/* The longest that the shortest side of a grid of `ranks` can be. MPI_Dims_create may do worse. */
int vmb_grid_shortest_side(int ranks, int dimensions);
/* Every other rank within `radius` of `rank` on a periodic, row-major grid, diagonals included.
 * Each length must be at least 2 * radius + 1. The caller frees the list. */
struct vmb_ranks vmb_grid_neighbors(const int *lengths, int dimensions, int radius, int rank);
/* In the order of a Cartesian communicator: for each dimension, the rank before and the one after.
 */
struct vmb_ranks vmb_cartesian_neighbors(const int *lengths, int dimensions, bool is_periodic,
                                         int rank);
