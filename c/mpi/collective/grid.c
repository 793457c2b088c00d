#include "grid.h"

#include "base/heap.h"

#include <math.h>
#include <stdint.h>

// NOLINTNEXTLINE(misc-no-recursion): one level for each dimension
int vmb_grid_shortest_side(int ranks, int dimensions)
{
    if (dimensions == 1)
        return ranks;
    int side = (int)ceil(pow(ranks, 1.0 / dimensions));
    while (side > 1 &&
           (ranks % side != 0 || vmb_grid_shortest_side(ranks / side, dimensions - 1) < side))
        side--;
    return side;
}

struct vmb_ranks vmb_grid_neighbors(const int *lengths, int dimensions, int radius, int rank)
{
    const int width = 2 * radius + 1;
    int cells = 1;
    for (int d = 0; d < dimensions; d++)
        cells *= width;
    struct vmb_ranks neighbors = {vmb_allocate((size_t)cells, sizeof(int)), 0};
    for (int cell = 0; cell < cells; cell++) {
        int neighbor = 0, stride = 1, steps = cell;
        for (int d = dimensions - 1; d >= 0; d--, steps /= width) {
            const int64_t moved = (int64_t)(rank / stride % lengths[d]) + steps % width - radius;
            neighbor += (int)((moved + lengths[d]) % lengths[d]) * stride;
            stride *= lengths[d];
        }
        if (neighbor != rank)
            neighbors.rank[neighbors.count++] = neighbor;
    }
    return neighbors;
}

struct vmb_ranks vmb_cartesian_neighbors(const int *lengths, int dimensions, bool is_periodic,
                                         int rank)
{
    struct vmb_ranks neighbors = {vmb_allocate(2 * (size_t)dimensions, sizeof(int)),
                                  2 * dimensions};
    for (int d = dimensions - 1, stride = 1; d >= 0; stride *= lengths[d--]) {
        const int here = rank / stride % lengths[d];
        for (int after = 0; after < 2; after++) {
            const int there = after ? here + 1 : here - 1;
            const int wrapped = there < 0 ? lengths[d] - 1 : there % lengths[d];
            neighbors.rank[2 * d + after] =
                is_periodic || wrapped == there ? rank + (wrapped - here) * stride : VMB_NOBODY;
        }
    }
    return neighbors;
}
