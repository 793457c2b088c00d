/* LAND and unsigned MAX on 16 integers in a window from MPI_Win_create. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>

#define COUNT 16

int main(int argc, char **argv)
{
    const char *names[] = {"LAND", "MAX"};
    MPI_Op ops[] = {MPI_LAND, MPI_MAX};
    unsigned expected[] = {0, UINT_MAX}, sent[COUNT], *target;
    int rank, wrong = 0;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof sent, MPI_INFO_NULL, &target);
    MPI_Win_create(target, sizeof sent, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    for (int op = 0; op < 2; op++) {
        for (int i = 0; i < COUNT; i++)
            target[i] = 1, sent[i] = expected[op];
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Accumulate(sent, COUNT, MPI_UNSIGNED, 1, 0, COUNT, MPI_UNSIGNED, ops[op], win);
        MPI_Win_fence(0, win);
        if (rank == 1 && target[COUNT - 1] != expected[op]) {
            printf("%s(1, %u): expected %u, observed %u\n", names[op], expected[op], expected[op],
                   target[COUNT - 1]);
            wrong = 1;
        }
    }
    MPI_Win_free(&win);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong;
}
