/* Two groups exchange a pair type with padding by buffered sends. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 1362

int main(int argc, char **argv)
{
    static struct {
        long value;
        int location;
    } own[COUNT], other[COUNT];
    static char attached[1 << 20];
    int rank, bytes = 0, wrong = 0;
    void *detached;
    MPI_Comm inter;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
    MPI_Buffer_attach(attached, sizeof attached);
    for (int i = 0; i < COUNT; i++)
        own[i].value = own[i].location = i;
    MPI_Irecv(other, COUNT, MPI_LONG_INT, 0, 0, inter, &requests[0]);
    MPI_Ibsend(own, COUNT, MPI_LONG_INT, 0, 0, inter, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    for (int i = 0; i < COUNT; i++)
        wrong += other[i].value != i || other[i].location != i;
    printf("rank %d: %d wrong pairs\n", rank, wrong);
    MPI_Buffer_detach(&detached, &bytes);
    MPI_Finalize();
    return wrong != 0;
}
