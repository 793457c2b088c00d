/* More than INT_MAX bytes through the large-count call named by the argument: put (the
 * default), get or accumulate. Tests nothing before MPI 4. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#if MPI_VERSION >= 4
static int is_wrong(int call, int rank)
{
    const MPI_Count count = (1LL << 31) + 64;
    const int source = call == 'g';
    MPI_Datatype type = MPI_UINT8_T;
    unsigned char *exposed, *own = rank == 0 ? calloc(count, 1) : NULL;
    MPI_Win win;
    MPI_Win_allocate(rank == 1 ? count : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &win);
    unsigned char *last = (rank == 0 ? own : exposed) + count - 1;
    *last = rank == source ? 42 : 0;
    MPI_Win_fence(0, win);
    if (rank == 0 && call == 'p')
        MPI_Put_c(own, count, type, 1, 0, count, type, win);
    else if (rank == 0 && call == 'g')
        MPI_Get_c(own, count, type, 1, 0, count, type, win);
    else if (rank == 0)
        MPI_Accumulate_c(own, count, type, 1, 0, count, type, MPI_SUM, win);
    MPI_Win_fence(0, win);
    const int observed = *last;
    printf("rank %d, last byte: expected 42, observed %d\n", rank, observed);
    MPI_Win_free(&win);
    free(own);
    return observed != 42;
}
#endif

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#if MPI_VERSION >= 4
    wrong = is_wrong(argc > 1 ? argv[1][0] : 'p', rank);
#endif
    MPI_Finalize();
    return wrong;
}
