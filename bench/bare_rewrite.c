/* The least that a checked allreduce can cost: after each call of 16 MiB, both buffers are read
 * and written again, with no data to compute. Usage: bare_rewrite plain|rewrite CALLS. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT (4 << 20)

static void rewrite(int *values)
{
    for (int i = 0; i < COUNT; i++)
        values[i] ^= 1;
}

int main(int argc, char **argv)
{
    static _Alignas(4096) int sent[COUNT], received[COUNT];
    const long calls = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    const bool rewrites = calls > 0 && strcmp(argv[1], "rewrite") == 0;
    if (calls <= 0 || (!rewrites && strcmp(argv[1], "plain") != 0)) {
        fprintf(stderr, "usage: bare_rewrite plain|rewrite CALLS\n");
        return 2;
    }
    MPI_Init(&argc, &argv);
    rewrite(sent); /* untouched pages would all be the one page of zeros */
    for (long i = 0; i < calls; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Allreduce(sent, received, COUNT, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        if (rewrites) {
            rewrite(received);
            rewrite(sent);
        }
    }
    MPI_Finalize();
    return 0;
}
