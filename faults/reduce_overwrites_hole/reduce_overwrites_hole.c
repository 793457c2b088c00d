/* Reduce and allreduce of one record: doubles, an int, and an int that the datatype leaves
 * out. Which lengths go wrong depends on the algorithms that the library picks for the CPU. */
#include <mpi.h>
#include <stdio.h>

#define MOST_DOUBLES 8

static void keep(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)length, (void)type; /* every rank gives zeros */
}

static MPI_Datatype record_type(int doubles)
{
    int lengths[] = {doubles, 1};
    MPI_Aint offsets[] = {0, doubles * (MPI_Aint)sizeof(double)};
    MPI_Datatype members[] = {MPI_DOUBLE, MPI_INT}, data, type;
    MPI_Type_create_struct(2, lengths, offsets, members, &data);
    MPI_Type_create_resized(data, 0, offsets[1] + 2 * (MPI_Aint)sizeof(int), &type);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv)
{
    int wrong = 0;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Op_create(keep, 1, &op);
    for (int doubles = 1; doubles <= MOST_DOUBLES; doubles++) {
        const int hole = 2 * doubles + 1;
        _Alignas(double) int in[2 * MOST_DOUBLES + 2] = {0}, out[2][2 * MOST_DOUBLES + 2] = {{0}};
        in[hole] = 7;
        out[0][hole] = out[1][hole] = 42;
        MPI_Reduce(in, out[0], 1, record_type(doubles), op, 0, MPI_COMM_WORLD);
        MPI_Allreduce(in, out[1], 1, record_type(doubles), op, MPI_COMM_WORLD);
        for (int call = 0; call < 2; call++) {
            wrong += out[call][hole] != 42;
            if (out[call][hole] != 42)
                printf("%s of %d doubles, the int left out: expected 42, observed %d\n",
                       call ? "allreduce" : "reduce", doubles, out[call][hole]);
        }
    }
    MPI_Finalize();
    return wrong != 0;
}
