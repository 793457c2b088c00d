/* A sender passes one element of a type without data, and the receiver no ints. That must
 * leave no message behind for the next communicator. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

static void move(int gathers, int rank, int *data, int count, MPI_Datatype type, int expected)
{
    MPI_Comm comm;
    MPI_Request request;
    int all[2] = {0};
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 0) /* so that its message comes when the receiver has freed the communicator */
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    if (gathers) {
        MPI_Gather(data, count, type, all, expected, MPI_INT, 1, comm);
        *data = rank ? all[0] : *data;
    } else {
        MPI_Ibcast(data, rank ? expected : count, rank ? MPI_INT : type, 0, comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Datatype empty;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    for (int gathers = 0; gathers < 2; gathers++) {
        int data = 0;
        move(gathers, rank, &data, 1, empty, 0);
        data = rank ? 0 : 42;
        move(gathers, rank, &data, 1, MPI_INT, 1);
        if (data != 42)
            wrong = printf("%s: expected 42, observed %d\n", gathers ? "gather" : "ibcast", data);
        fflush(stdout);
    }
    MPI_Finalize();
    return wrong > 0;
}
