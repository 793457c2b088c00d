/* One collective, with the algorithm that the environment forces.
 *
 *   forced_transfer CALL TYPE COUNT [in-place]
 *
 * CALL is barrier, bcast, or gather, scatter, allgather or alltoall in any of their forms; with an
 * i in front it is non-blocking. A block spans COUNT ints. TYPE is int; uneven, in which blocks
 * differ and some are empty; vector, which has 3 ints of every 5; or mixed, in which even ranks
 * send, and odd ranks receive, a block as one contiguous type. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define MOST_RANKS 256
#define IS(name) (strcmp(call, name) == 0)
#define RUN(Blocking, Started, ...)                                                                \
    (is_started ? MPI_##Started(__VA_ARGS__, &request) : MPI_##Blocking(__VA_ARGS__))

struct blocks {
    int count[MOST_RANKS], place[MOST_RANKS], byte[MOST_RANKS];
    MPI_Datatype type[MOST_RANKS];
};

static void run(const char *name, const void *in, const struct blocks *s, void *out,
                const struct blocks *r, int rank, int root)
{
    const int is_started = name[0] == 'i', sent = s->count[rank], got = r->count[rank];
    const char *call = name + is_started;
    MPI_Datatype from = s->type[0], to = r->type[0];
    MPI_Request request = MPI_REQUEST_NULL;
    if (IS("barrier"))
        RUN(Barrier, Ibarrier, WORLD);
    if (IS("bcast"))
        RUN(Bcast, Ibcast, out, got, to, root, WORLD);
    if (IS("gather"))
        RUN(Gather, Igather, in, sent, from, out, got, to, root, WORLD);
    if (IS("gatherv"))
        RUN(Gatherv, Igatherv, in, sent, from, out, r->count, r->place, to, root, WORLD);
    if (IS("scatter"))
        RUN(Scatter, Iscatter, in, sent, from, out, got, to, root, WORLD);
    if (IS("scatterv"))
        RUN(Scatterv, Iscatterv, in, s->count, s->place, from, out, got, to, root, WORLD);
    if (IS("allgather"))
        RUN(Allgather, Iallgather, in, sent, from, out, got, to, WORLD);
    if (IS("allgatherv"))
        RUN(Allgatherv, Iallgatherv, in, sent, from, out, r->count, r->place, to, WORLD);
    if (IS("alltoall"))
        RUN(Alltoall, Ialltoall, in, sent, from, out, got, to, WORLD);
    if (IS("alltoallv"))
        RUN(Alltoallv, Ialltoallv, in, s->count, s->place, from, out, r->count, r->place, to,
            WORLD);
    if (IS("alltoallw"))
        RUN(Alltoallw, Ialltoallw, in, s->count, s->byte, s->type, out, r->count, r->byte, r->type,
            WORLD);
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it may be null */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void describe(struct blocks *b, const int *length, int ranks, int span, int is_derived,
                     int is_vector)
{
    MPI_Datatype data, type = MPI_INT;
    if (is_derived) {
        MPI_Type_vector(is_vector ? span / 5 : 1, is_vector ? 3 : span, 5, MPI_INT, &data);
        MPI_Type_create_resized(data, 0, span * (MPI_Aint)sizeof(int), &type);
        MPI_Type_commit(&type);
    }
    for (int r = 0; r < ranks; r++) {
        b->count[r] = is_derived ? 1 : length[r];
        b->place[r] = r * (is_derived ? 1 : span);
        b->byte[r] = r * span * (int)sizeof(int);
        b->type[r] = type;
    }
}

/* Each rank is late in turn. The clock is shared, so this holds on one host only. */
static int leaves_early(const char *name, const struct blocks *none, int rank, int ranks)
{
    int wrong = 0;
    for (int late = 0; late < ranks; late++) {
        struct timespec now;
        nanosleep(&(struct timespec){.tv_nsec = rank == late ? 100000000 : 0}, NULL);
        clock_gettime(CLOCK_MONOTONIC, &now);
        double entered = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
        run(name, NULL, none, NULL, none, rank, 0);
        clock_gettime(CLOCK_MONOTONIC, &now);
        MPI_Bcast(&entered, 1, MPI_DOUBLE, late, WORLD);
        if ((double)now.tv_sec + (double)now.tv_nsec / 1e9 < entered)
            wrong = printf("rank %d: expected to wait for rank %d, and left\n", rank, late) > 0;
    }
    return wrong;
}

static int value(int from, int to, int index, int turn)
{
    return 1 + turn + 32 * (from + 8 * (to + 8 * index));
}

int main(int argc, char **argv)
{
    int rank, ranks, wrong = 0;
    if (argc < 4)
        return 77;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    if (ranks > MOST_RANKS)
        MPI_Abort(WORLD, 77);
    const char *call = argv[1] + (argv[1][0] == 'i');
    const int span = (int)strtol(argv[3], NULL, 10), is_vector = strcmp(argv[2], "vector") == 0;
    const int is_mixed = strcmp(argv[2], "mixed") == 0;
    const int scatters = strstr(call, "scatter") != NULL, gathers = call[0] == 'g';
    const int exchanges = strstr(call, "alltoall") != NULL, from_root = scatters || IS("bcast");
    static struct blocks sent, received;
    int length[MOST_RANKS] = {0};
    for (int r = 0; r < ranks; r++)
        length[r] = strcmp(argv[2], "uneven") == 0 ? span * ((r + exchanges * rank) % 3) / 2 : span;
    describe(&sent, length, ranks, span, is_vector || (is_mixed && rank % 2 == 0), is_vector);
    describe(&received, length, ranks, span, is_vector || (is_mixed && rank % 2), is_vector);
    const size_t total = (size_t)ranks * span + 1;
    int *in = calloc(total, sizeof *in), *out = calloc(total, sizeof *out);
    wrong = IS("barrier") && leaves_early(argv[1], &sent, rank, ranks);
    for (int turn = 0; turn < 3 * ranks && !IS("barrier"); turn++) {
        const int root = turn % ranks, is_root = rank == root;
        const int in_place = argc > 4 && (is_root || !(scatters || gathers));
        const int uses_out = IS("bcast") ? is_root : in_place && !scatters;
        int *data = !uses_out ? in : exchanges || from_root ? out : out + (size_t)rank * span;
        memset(out, 0, total * sizeof *out);
        for (int i = 0; i < (scatters || exchanges ? ranks : 1) * span; i++)
            data[i] = value(rank, i / span, i % span, turn);
        run(argv[1], in_place && !scatters ? MPI_IN_PLACE : in, &sent,
            in_place && scatters ? MPI_IN_PLACE : out, &received, rank, root);
        if ((gathers && !is_root) || (scatters && in_place))
            continue;
        for (int i = 0; !wrong && i < (from_root ? 1 : ranks) * span; i++) {
            const int block = i / span, at = i % span;
            const int expected =
                value(from_root ? root : block, scatters || exchanges ? rank : 0, at, turn);
            wrong = at < length[from_root ? rank : block] && !(is_vector && at % 5 >= 3) &&
                    out[i] != expected;
            if (wrong)
                printf("rank %d, call %d, int %d: expected %d, observed %d\n", rank, turn, i,
                       expected, out[i]);
        }
    }
    free(in), free(out);
    MPI_Finalize();
    return wrong;
}
