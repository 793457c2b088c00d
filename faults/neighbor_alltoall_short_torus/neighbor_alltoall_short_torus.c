/* In a ring of two, both neighbors are one rank. What goes left must come from the right,
 * in the blocking and the non-blocking call, and in the v and w forms. */
#include <mpi.h>
#include <stdio.h>

#define FORMS 6

static void exchange(int form, const int *sent, int *received, MPI_Comm ring)
{
    const int counts[] = {1, 1}, places[] = {0, 1};
    const MPI_Aint offsets[] = {0, sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == 0)
        MPI_Neighbor_alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, ring);
    if (form == 1)
        MPI_Ineighbor_alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, ring, &request);
    if (form == 2)
        MPI_Neighbor_alltoallv(sent, counts, places, MPI_INT, received, counts, places, MPI_INT,
                               ring);
    if (form == 3)
        MPI_Ineighbor_alltoallv(sent, counts, places, MPI_INT, received, counts, places, MPI_INT,
                                ring, &request);
    if (form == 4)
        MPI_Neighbor_alltoallw(sent, counts, offsets, types, received, counts, offsets, types,
                               ring);
    if (form == 5)
        MPI_Ineighbor_alltoallw(sent, counts, offsets, types, received, counts, offsets, types,
                                ring, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    static const char *const names[FORMS] = {"alltoall",   "ialltoall", "alltoallv",
                                             "ialltoallv", "alltoallw", "ialltoallw"};
    int rank, length = 2, is_periodic = 1, wrong = 0;
    MPI_Comm ring;
    MPI_Init(&argc, &argv);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &length, &is_periodic, 0, &ring);
    MPI_Comm_rank(ring, &rank);
    for (int form = 0; form < FORMS; form++) {
        const int sent[] = {10, 11};
        int received[2];
        exchange(form, sent, received, ring);
        if (rank == 0 && (received[0] != 11 || received[1] != 10)) {
            printf("%s: expected 11 10, observed %d %d\n", names[form], received[0], received[1]);
            wrong = 1;
        }
    }
    MPI_Finalize();
    return wrong;
}
