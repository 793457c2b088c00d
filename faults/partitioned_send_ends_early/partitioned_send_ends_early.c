/* Two ranks send each other a partitioned message, twice with each pair of requests. Once a send is
 * complete its buffer is overwritten, which the receiver must not see. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

#define PARTITIONS 4
#define MOST 5001 /* ints in a partition */
#define ROUNDS 4

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static int out[PARTITIONS * MOST], in[PARTITIONS * MOST];

static void exchange(MPI_Request *send, MPI_Request *receive, int count, int start)
{
    int has_arrived, rest[] = {3, 0}, wrong = 0;
    for (int i = 0; i < count; i++) {
        out[i] = i;
        in[i] = -1;
    }
    MPI_Start(receive);
    MPI_Start(send);
    MPI_Pready_range(1, 2, *send);
    MPI_Parrived(*receive, start, &has_arrived);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pready_list(2, rest, *send);
    MPI_Wait(receive, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        wrong += in[i] != i;
    if (wrong) {
        fprintf(stderr, "%d wrong ints, and the first is %d\n", wrong, in[0]);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Wait(send, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        out[i] = -2;
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < ROUNDS; round++) {
        const int each = round % 2 ? MOST : 1;
        MPI_Request send, receive;
        alarm(5);
        MPI_Psend_init(out, PARTITIONS, each, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &send);
        MPI_Precv_init(in, PARTITIONS / 2, (MPI_Count)2 * each, MPI_INT, !rank, 0, MPI_COMM_WORLD,
                       MPI_INFO_NULL, &receive);
        for (int start = 0; start < 2; start++)
            exchange(&send, &receive, PARTITIONS * each, start);
        MPI_Request_free(&send);
        MPI_Request_free(&receive);
    }
    MPI_Finalize();
    return 0;
}
#else
int main(void)
{
    return 77;
}
#endif
