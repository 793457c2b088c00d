/* Many reduces with a commutative user op, on 24-byte elements whose data lies at
 * offset 8. The first few are right, and then the library changes its algorithm. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT 4

typedef struct {
    uint64_t before, value, after;
} element;

static void add(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *length; i++)
        ((element *)inout)[i].value += ((element *)in)[i].value;
}

int main(int argc, char **argv)
{
    int rank, one = 1, wrong = 0;
    MPI_Aint offset = 8;
    MPI_Datatype shifted, type;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_create_hindexed(1, &one, &offset, MPI_UINT64_T, &shifted);
    MPI_Type_create_resized(shifted, 0, sizeof(element), &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add, 1, &op);
    for (int call = 0; call < 40; call++) {
        element in[COUNT] = {[COUNT - 1].value = 21}, out[COUNT] = {{0}};
        MPI_Reduce(in, out, COUNT, type, op, call % 2, MPI_COMM_WORLD);
        wrong += rank == call % 2 && out[COUNT - 1].value != 42;
    }
    printf("wrong sums: expected 0, observed %d\n", wrong);
    MPI_Finalize();
    return wrong != 0;
}
