/* A non-commutative op on uint64_t resized to 24 bytes. Argument: the count (3). */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t value, hole[2];
} element;

static void keep_left(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *length; i++)
        ((element *)inout)[i].value = ((element *)in)[i].value;
}

int main(int argc, char **argv)
{
    int rank, ranks, wrong = 0, count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 3;
    MPI_Datatype type;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Type_create_resized(MPI_UINT64_T, 0, sizeof(element), &type);
    MPI_Type_commit(&type);
    MPI_Op_create(keep_left, 0, &op);
    element *in = calloc((size_t)count * ranks, sizeof *in), *out = calloc(count, sizeof *out);
    for (int i = 0; i < count * ranks; i++)
        in[i].value = 1000000 * (rank + 1) + i;
    MPI_Reduce_scatter_block(in, out, count, type, op, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        wrong += (int)out[i].value != 1000000 + rank * count + i;
    printf("rank %d, wrong elements: expected 0, observed %d\n", rank, wrong);
    free(in);
    free(out);
    MPI_Finalize();
    return wrong != 0;
}
