/* A commutative user op on 24-byte elements whose data lies at offset 8.
 * The fault is a write past a heap block of the library's, so several counts are tried. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t before, value, after;
} element;

static void add(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *length; i++)
        ((element *)inout)[i].value += ((element *)in)[i].value;
}

static int wrong_sums(int count, int ranks, MPI_Datatype type, MPI_Op op)
{
    element *in = calloc(count, sizeof *in), *out = calloc(count, sizeof *out);
    int wrong = 0;
    for (int i = 0; i < count; i++)
        in[i].value = i;
    MPI_Allreduce(in, out, count, type, op, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        wrong += out[i].value != (uint64_t)i * ranks;
    free(in);
    free(out);
    return wrong;
}

int main(int argc, char **argv)
{
    int ranks, one = 1, wrong = 0;
    MPI_Aint offset = 8;
    MPI_Datatype shifted, type;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Type_create_hindexed(1, &one, &offset, MPI_UINT64_T, &shifted);
    MPI_Type_create_resized(shifted, 0, sizeof(element), &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add, 1, &op);
    for (int count = 20000; count < 20012; count++)
        wrong += wrong_sums(count, ranks, type, op);
    printf("wrong sums: expected 0, observed %d\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
