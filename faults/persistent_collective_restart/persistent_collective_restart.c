/* Persistent collectives in place, each started twice. Tests nothing before MPI 4. */
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION >= 4
/* Each rank owns values[rank]. A scatter's root sends values[0] to rank 0, which gets it in [1]. */
static int restart(const char *name, MPI_Request request, int *values, int rank, int receives)
{
    int wrong = 0;
    for (int start = 1; start <= 2; start++) {
        values[0] = values[1] = 10 * start + rank;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        const int expected = 10 * start + 1 - rank;
        if (receives && values[1 - rank] != expected) {
            printf("%s, start %d: expected %d, observed %d\n", name, start, expected,
                   values[1 - rank]);
            wrong++;
        }
    }
    MPI_Request_free(&request);
    return wrong;
}

static int wrong_starts(int rank)
{
    int values[2], wrong = 0;
    const int counts[] = {1, 1}, places[] = {0, sizeof(int)};
    MPI_Datatype one_int;
    MPI_Type_contiguous(1, MPI_INT, &one_int);
    MPI_Type_commit(&one_int);
    const MPI_Datatype types[] = {MPI_INT, one_int};
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Info info = MPI_INFO_NULL;
    MPI_Request request;
    MPI_Allgather_init(MPI_IN_PLACE, 1, MPI_INT, values, 1, MPI_INT, world, info, &request);
    wrong += restart("allgather", request, values, rank, 1);
    MPI_Gather_init(rank ? MPI_IN_PLACE : values, 1, MPI_INT, values, 1, MPI_INT, 1, world, info,
                    &request);
    wrong += restart("gather", request, values, rank, rank == 1);
    MPI_Scatter_init(values, 1, MPI_INT, rank ? MPI_IN_PLACE : values + 1, 1, MPI_INT, 1, world,
                     info, &request);
    wrong += restart("scatter", request, values, rank, rank == 0);
    MPI_Alltoallw_init(MPI_IN_PLACE, counts, places, types, values, counts, places, types, world,
                       info, &request);
    wrong += restart("alltoallw", request, values, rank, 1);
    MPI_Type_free(&one_int);
    return wrong;
}
#endif

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#if MPI_VERSION >= 4
    wrong = wrong_starts(rank);
#endif
    MPI_Finalize();
    return wrong != 0;
}
