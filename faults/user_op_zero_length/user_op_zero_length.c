/* A user op is called with length 0. A warning: the standard does not forbid it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int empty_calls; /* MPI gives a user op no context argument. */

static void add(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)type;
    empty_calls += *length == 0;
    for (int i = 0; i < *length; i++)
        ((long *)inout)[i] += ((long *)in)[i];
}

int main(int argc, char **argv)
{
    int ranks;
    long sum;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long *zeros = calloc(ranks, sizeof *zeros);
    MPI_Op_create(add, 1, &op);
    MPI_Reduce_scatter_block(zeros, &sum, 1, MPI_LONG, op, MPI_COMM_WORLD);
    printf("calls of length 0: expected 0, observed %d\n", empty_calls);
    free(zeros);
    MPI_Finalize();
    return empty_calls != 0;
}
