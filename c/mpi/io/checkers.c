#include "checkers.h"

#include "base/heap.h"

#include <stdlib.h>

struct seat {
    int node, rank;
};

static int by_node_and_rank(const void *left, const void *right)
{
    const struct seat *a = left, *b = right;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return a->rank - b->rank;
}

struct run {
    size_t start, length;
};

static struct run fullest_node(const struct seat *seats, size_t count)
{
    struct run fullest = {0, 0};
    for (size_t i = 0, start = 0; i < count; i++) {
        if (seats[i].node != seats[start].node)
            start = i;
        if (i + 1 - start > fullest.length)
            fullest = (struct run){start, i + 1 - start};
    }
    return fullest;
}

/* Seats count round a ring from the start of the fullest node, whose length leaves any node. */
static size_t checking_seat(size_t seat, size_t fullest, size_t count)
{
    if (fullest == count)
        return seat + count - 1;
    return seat < fullest ? fullest + seat % (count - fullest) : seat + fullest;
}

void io_choose_checkers(const int *node, int ranks, int *checker)
{
    const size_t count = (size_t)ranks;
    struct seat *seats = vmb_allocate(count, sizeof *seats);
    for (int rank = 0; rank < ranks; rank++)
        seats[rank] = (struct seat){node[rank], rank};
    qsort(seats, count, sizeof *seats, by_node_and_rank);
    const struct run fullest = fullest_node(seats, count);
    for (size_t i = 0; i < count; i++)
        checker[seats[(fullest.start + i) % count].rank] =
            seats[(fullest.start + checking_seat(i, fullest.length, count)) % count].rank;
    free(seats);
}
