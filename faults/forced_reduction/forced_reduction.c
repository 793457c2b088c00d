/* One reduction, with the algorithm that the environment forces.
 *
 *   forced_reduction CALL OP COUNT [in-place]
 *
 * CALL is allreduce, reduce, scan, exscan, reduce_scatter or reduce_scatter_block; with an i in
 * front it is non-blocking. OP is sum (MPI_SUM) or ordered (a user op that does not commute), and
 * after gapped- or gapped-offset- a user op on a type with 8 bytes of data in 24, at 0 or at 8. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define RUN(Blocking, Started, ...)                                                                \
    (is_started ? MPI_##Started(__VA_ARGS__, WORLD, &request) : MPI_##Blocking(__VA_ARGS__, WORLD))

static int stride = 1, first, is_ordered; /* the user op has no other way to know them */

/* A word is the map x -> high * x + low, and the ordered op composes two. */
static uint64_t combine(uint64_t a, uint64_t b)
{
    const uint32_t factor = (uint32_t)(a >> 32);
    if (!is_ordered)
        return a + b;
    return (uint64_t)(factor * (uint32_t)(b >> 32)) << 32 | (factor * (uint32_t)b + (uint32_t)a);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void user_op(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int at = first; at < *count * stride; at += stride)
        ((uint64_t *)inout)[at] = combine(((uint64_t *)in)[at], ((uint64_t *)inout)[at]);
}

static uint64_t input(int rank, int index, int turn)
{
    return (uint64_t)(3 + 2 * rank + 16 * turn) << 32 | (uint32_t)(1 + rank * rank + 7 * index);
}

static MPI_Datatype gapped_type(void)
{
    MPI_Datatype data, type;
    MPI_Type_create_indexed_block(1, 1, &first, MPI_UINT64_T, &data);
    MPI_Type_create_resized(data, 0, 24, &type);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv)
{
    int rank, ranks, wrong = 0;
    if (argc < 4)
        return 77;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    const int is_started = argv[1][0] == 'i', count = (int)strtol(argv[3], NULL, 10);
    const char *call = argv[1] + is_started;
    is_ordered = strstr(argv[2], "ordered") != NULL;
    stride = strstr(argv[2], "gapped") ? 3 : 1;
    first = strstr(argv[2], "offset") != NULL;
    MPI_Datatype type = stride > 1 ? gapped_type() : MPI_UINT64_T;
    MPI_Op op = MPI_SUM;
    if (strcmp(argv[2], "sum") != 0)
        MPI_Op_create(user_op, !is_ordered, &op);

    const int is_rooted = strcmp(call, "reduce") == 0, scatters = strstr(call, "scatter") != NULL;
    int *shares = calloc(ranks, sizeof *shares), start = 0;
    for (int r = 0; r < ranks; r++) {
        shares[r] = count / ranks + (r < count % ranks && !strstr(call, "block"));
        start += scatters && r < rank ? shares[r] : 0;
    }
    uint64_t *own = calloc(count + 1, 24), *out = calloc(count + 1, 24);
    for (int turn = 0; turn < 3 * ranks && !wrong; turn++) {
        const int root = turn % ranks, gets = !is_rooted || rank == root;
        const void *in = argc > 4 && gets ? MPI_IN_PLACE : own;
        memset(own, 0xaa, (size_t)count * 24);
        memset(out, 0, (size_t)count * 24);
        for (int i = 0; i < count; i++)
            (in == own ? own : out)[first + i * stride] = input(rank, i, turn);
        MPI_Request request = MPI_REQUEST_NULL;
        int operands = ranks;
        if (is_rooted)
            RUN(Reduce, Ireduce, in, out, count, type, op, root);
        else if (strstr(call, "block"))
            RUN(Reduce_scatter_block, Ireduce_scatter_block, in, out, shares[0], type, op);
        else if (scatters)
            RUN(Reduce_scatter, Ireduce_scatter, in, out, shares, type, op);
        else if (strcmp(call, "scan") == 0)
            operands = rank + 1, RUN(Scan, Iscan, in, out, count, type, op);
        else if (strcmp(call, "exscan") == 0)
            operands = rank, RUN(Exscan, Iexscan, in, out, count, type, op);
        else
            RUN(Allreduce, Iallreduce, in, out, count, type, op);
        /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it may be null */
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        const int words = gets && operands ? (scatters ? shares[rank] : count) * stride : 0;
        for (int at = 0; at < words && !wrong; at++) {
            const int index = start + at / stride, is_hole = at % stride != first;
            uint64_t expected = is_hole ? 0 : input(0, index, turn);
            for (int r = 1; r < operands && !is_hole; r++)
                expected = combine(expected, input(r, index, turn));
            wrong = out[at] != expected;
            if (wrong)
                printf("rank %d, call %d, word %d: expected %llx, observed %llx\n", rank, turn, at,
                       (unsigned long long)expected, (unsigned long long)out[at]);
        }
        int any = 0;
        for (int r = 0; r < ranks; r++) { /* by sends, which no forced algorithm touches */
            MPI_Sendrecv(&wrong, 1, MPI_INT, (rank + 1) % ranks, 0, &any, 1, MPI_INT,
                         (rank + ranks - 1) % ranks, 0, WORLD, MPI_STATUS_IGNORE);
            wrong |= any;
        }
    }
    free(shares), free(own), free(out);
    MPI_Finalize();
    return wrong;
}
