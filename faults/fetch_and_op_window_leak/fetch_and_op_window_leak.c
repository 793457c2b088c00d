/* MPI_Win_free must give back what a fetch-and-op in that window has allocated. */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

#define WINDOWS 20

#if defined __GLIBC__ && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
static double heap_after_more_windows(int peer)
{
    _Alignas(64) static int counter;
    for (int i = 0; i < WINDOWS; i++) {
        int one = 1, fetched;
        MPI_Win win;
        MPI_Win_create(&counter, sizeof counter, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
        MPI_Win_lock_all(0, win);
        MPI_Fetch_and_op(&one, &fetched, MPI_INT, peer, 0, MPI_SUM, win);
        MPI_Win_unlock_all(win);
        MPI_Win_free(&win);
    }
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* A pool grows now and then, so the smallest of several steps counts. */
    double before = heap_after_more_windows(!rank), growth = 0;
    for (int step = 0; step < 3; step++) {
        const double after = heap_after_more_windows(!rank), grown = (after - before) / WINDOWS;
        growth = step == 0 || grown < growth ? grown : growth;
        before = after;
    }
    printf("rank %d: expected a steady heap, observed %.0f bytes more a window\n", rank, growth);
    MPI_Finalize();
    return growth >= 16384;
}
#else
int main(void)
{
    return 77;
}
#endif
