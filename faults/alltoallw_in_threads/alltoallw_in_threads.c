/* Two threads call MPI_Alltoallw at once, each on a communicator of its own. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define RANKS 3
#define THREADS 2
#define BYTES 40000
#define ROUNDS 200

struct work {
    MPI_Comm comm;
    int thread, rank, wrong;
    unsigned char sent[RANKS][BYTES], received[RANKS][BYTES];
};

static unsigned char value(int round, int thread, int from, int to)
{
    return (unsigned char)(((round * THREADS + thread) * RANKS + from) * RANKS + to);
}

static void *exchange(void *argument)
{
    struct work *work = argument;
    const int counts[] = {BYTES, BYTES, BYTES}, places[] = {0, BYTES, 2 * BYTES};
    const MPI_Datatype types[] = {MPI_BYTE, MPI_BYTE, MPI_BYTE};
    for (int round = 0; round < ROUNDS; round++) {
        for (int to = 0; to < RANKS; to++)
            memset(work->sent[to], value(round, work->thread, work->rank, to), BYTES);
        MPI_Alltoallw(work->sent, counts, places, types, work->received, counts, places, types,
                      work->comm);
        for (int i = 0; i < RANKS * BYTES && !work->wrong; i++) {
            const int expected = value(round, work->thread, i / BYTES, work->rank);
            const int observed = work->received[i / BYTES][i % BYTES];
            work->wrong = observed != expected;
            if (work->wrong)
                printf("round %d, byte %d: expected %d, observed %d\n", round, i, expected,
                       observed);
        }
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static struct work work[THREADS];
    pthread_t threads[THREADS];
    int level, wrong = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    if (level < MPI_THREAD_MULTIPLE)
        MPI_Abort(MPI_COMM_WORLD, 77);
    for (int i = 0; i < THREADS; i++) {
        work[i].thread = i;
        MPI_Comm_rank(MPI_COMM_WORLD, &work[i].rank);
        MPI_Comm_dup(MPI_COMM_WORLD, &work[i].comm);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, exchange, &work[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        wrong |= work[i].wrong;
    }
    MPI_Finalize();
    return wrong;
}
