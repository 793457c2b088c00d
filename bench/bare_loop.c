/* The baseline for the harness: 8 bytes and a flush, in a loop with nothing else.
 * Usage: bare_loop put|accumulate ITERATIONS. Prints a row as the benchmarks do. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double time_puts(const char *data, long iterations, MPI_Win window)
{
    const double start = MPI_Wtime();
    for (long i = 0; i < iterations; i++) {
        MPI_Put(data, 8, MPI_CHAR, 1, 0, 8, MPI_CHAR, window);
        MPI_Win_flush(1, window);
    }
    return MPI_Wtime() - start;
}

static double time_accumulates(const char *data, long iterations, MPI_Win window)
{
    const double start = MPI_Wtime();
    for (long i = 0; i < iterations; i++) {
        MPI_Accumulate(data, 8, MPI_SIGNED_CHAR, 1, 0, 8, MPI_SIGNED_CHAR, MPI_SUM, window);
        MPI_Win_flush(1, window);
    }
    return MPI_Wtime() - start;
}

int main(int argc, char **argv)
{
    static _Alignas(4096) char data[8];
    const long iterations = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (iterations < 1) {
        fprintf(stderr, "usage: bare_loop put|accumulate ITERATIONS\n");
        return 2;
    }
    double (*time_loop)(const char *, long, MPI_Win) =
        strcmp(argv[1], "put") == 0 ? time_puts : time_accumulates;
    int rank = 0;
    char *base = NULL;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof data, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    memset(base, 0, sizeof data);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
        time_loop(data, iterations / 10, window);
        printf("8 %.6f\n", time_loop(data, iterations, window) * 1e6 / (double)iterations);
        MPI_Win_unlock(1, window);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
