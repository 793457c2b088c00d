/* 2 ranks. A bitwise OR with high bits, on one 64-bit integer in a window from MPI_Win_create. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    unsigned long long bits = 0x1234567800000001, old, *word;
    int rank;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Alloc_mem(sizeof bits, MPI_INFO_NULL, &word);
    *word = 0;
    MPI_Win_create(word, sizeof bits, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
        MPI_Fetch_and_op(&bits, &old, MPI_UNSIGNED_LONG_LONG, 1, 0, MPI_BOR, win);
        MPI_Win_unlock(1, win);
    }
    MPI_Win_free(&win);
    int wrong = rank == 1 && *word != bits;
    if (rank == 1)
        printf("0 | %#llx: expected the same, observed %#llx\n", bits, *word);
    MPI_Finalize();
    return wrong;
}
