/* Logical ops on one integer in a window from MPI_Win_create. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const char *names[] = {"LAND", "LOR", "LXOR"};
    MPI_Op ops[] = {MPI_LAND, MPI_LOR, MPI_LXOR};
    int before[] = {1, 0, 1}, operand[] = {0, 1, 1}, expected[] = {0, 1, 0};
    int rank, wrong = 0, *target;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof *target, MPI_INFO_NULL, &target);
    MPI_Win_create(target, sizeof *target, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    for (int i = 0; i < 3; i++) {
        *target = before[i];
        MPI_Win_fence(0, win);
        if (rank == 0)
            MPI_Accumulate(&operand[i], 1, MPI_INT, 1, 0, 1, MPI_INT, ops[i], win);
        MPI_Win_fence(0, win);
        if (rank == 1) {
            printf("%s(%d, %d): expected %d, observed %d\n", names[i], before[i], operand[i],
                   expected[i], *target);
            wrong |= *target != expected[i];
        }
    }
    MPI_Win_free(&win);
    MPI_Free_mem(target);
    MPI_Finalize();
    return wrong;
}
