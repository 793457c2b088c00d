/* A non-blocking reduce of one large element calls its op with length 0. A warning. */
#include <mpi.h>
#include <stdio.h>

enum {
    DOUBLES = 20000
};

static int empty_calls; /* MPI gives a user op no context argument. */
static double sent[DOUBLES], received[DOUBLES];

static void keep_right(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)type;
    empty_calls += *length == 0;
}

int main(int argc, char **argv)
{
    MPI_Datatype record;
    MPI_Request request;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Type_contiguous(DOUBLES, MPI_DOUBLE, &record);
    MPI_Type_commit(&record);
    MPI_Op_create(keep_right, 1, &op); /* all operands are equal, so it commutes */
    MPI_Ireduce(sent, received, 1, record, op, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("calls of length 0: expected 0, observed %d\n", empty_calls);
    MPI_Finalize();
    return empty_calls != 0;
}
