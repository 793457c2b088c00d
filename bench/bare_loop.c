/* The baseline for the harness: 8 bytes between two ranks, in a loop with nothing else.
 * Usage: bare_loop put|accumulate|send|allreduce ITERATIONS. Prints a row as the benchmarks do. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Alignas(4096) char sent[8], received[8];

/* Each returns the seconds of all iterations, on rank 0. */
typedef double timed_loop(int rank, long iterations, MPI_Win window);

static double time_puts(int rank, long iterations, MPI_Win window)
{
    const double start = MPI_Wtime();
    for (long i = rank == 0 ? 0 : iterations; i < iterations; i++) {
        MPI_Put(sent, 8, MPI_CHAR, 1, 0, 8, MPI_CHAR, window);
        MPI_Win_flush(1, window);
    }
    return MPI_Wtime() - start;
}

static double time_accumulates(int rank, long iterations, MPI_Win window)
{
    const double start = MPI_Wtime();
    for (long i = rank == 0 ? 0 : iterations; i < iterations; i++) {
        MPI_Accumulate(sent, 8, MPI_SIGNED_CHAR, 1, 0, 8, MPI_SIGNED_CHAR, MPI_SUM, window);
        MPI_Win_flush(1, window);
    }
    return MPI_Wtime() - start;
}

static double time_sends(int rank, long iterations, MPI_Win window)
{
    (void)window;
    const double start = MPI_Wtime();
    for (long i = 0; i < iterations; i++) {
        if (rank == 0)
            MPI_Send(sent, 8, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(received, 8, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(sent, 8, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }
    return (MPI_Wtime() - start) / 2;
}

/* OMB's method: each call is timed, with a barrier between, and the ranks are averaged. */
static double time_allreduces(int rank, long iterations, MPI_Win window)
{
    (void)rank, (void)window;
    double seconds = 0;
    for (long i = 0; i < iterations; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        MPI_Allreduce(sent, received, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        seconds += MPI_Wtime() - start;
    }
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return seconds / 2;
}

static timed_loop *loop_named(const char *name)
{
    return strcmp(name, "put") == 0          ? time_puts
           : strcmp(name, "accumulate") == 0 ? time_accumulates
           : strcmp(name, "send") == 0       ? time_sends
           : strcmp(name, "allreduce") == 0  ? time_allreduces
                                             : NULL;
}

static MPI_Win open_window(int rank)
{
    char *base = NULL;
    MPI_Win window;
    MPI_Win_allocate(sizeof sent, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    memset(base, 0, sizeof sent);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    return window;
}

static void close_window(int rank, MPI_Win window)
{
    if (rank == 0)
        MPI_Win_unlock(1, window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    const long iterations = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    timed_loop *time_loop = iterations > 0 ? loop_named(argv[1]) : NULL;
    if (!time_loop) {
        fprintf(stderr, "usage: bare_loop put|accumulate|send|allreduce ITERATIONS\n");
        return 2;
    }
    /* Only where the benchmark has one too: a window makes Open MPI's allreduce slower. */
    const bool has_window = time_loop == time_puts || time_loop == time_accumulates;
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win window = has_window ? open_window(rank) : MPI_WIN_NULL;
    time_loop(rank, iterations / 10, window);
    const double seconds = time_loop(rank, iterations, window);
    if (rank == 0)
        printf("8 %.6f\n", seconds * 1e6 / (double)iterations);
    if (has_window)
        close_window(rank, window);
    MPI_Finalize();
    return 0;
}
