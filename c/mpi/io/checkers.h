/* Which rank visits each rank's part of the file with POSIX calls. A node's page cache would show
 * its own ranks a write that never left it, so the checker is on another node if there is one. */
#pragma once

/* `node[r]` is equal for the ranks of one node. Sets `checker[r]` for every rank. The result is a
 * permutation unless one node has more than half of the ranks, whose parts the rest then share. */
void io_choose_checkers(const int *node, int ranks, int *checker);
