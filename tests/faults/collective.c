/* Faults in collectives. `call` is the blocking or non-blocking function, or MPI_Start.
 *
 *   flip      one wrong bit in the last block that is received
 *   swap      the first and the last block change places
 *   echo      the last block is a copy of the first
 *   drop      the last block never arrives
 *   stale     the last block is that of the first call that was struck
 *   extra     one bit changes `amount` bytes into the receive buffer: in a hole, or past the end
 *   underrun  one bit changes just before the receive buffer
 *   scribble  one bit of the send buffer changes, `amount` bytes into it
 *   saturate  a sum of bytes that has wrapped around gives 255 instead
 *   lazy      MPI_Igather is complete at once, except at the root, rank 0, which comes late
 *   early     a barrier returns at once; it must strike on every rank */
#include "barrier.h"
#include "config.h"
#include "fault.h"
#include "operands.h"

#include <string.h>
#include <unistd.h>

#if defined(HAVE_MPIX_ALLREDUCE_INIT) && !defined(HAVE_MPI_ALLREDUCE_INIT)
#include <mpi-ext.h>
#endif

struct block {
    unsigned char *at;
    size_t bytes;
};

/* What one rank's call reads and writes. Empty blocks are passed over. */
struct target {
    const void *send;
    unsigned char *receive;
    struct block first, last;
};

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static int sources_in(MPI_Comm comm)
{
    int kind = MPI_UNDEFINED, sources = 0, destinations = 0, weighted = 0;
    PMPI_Topo_test(comm, &kind);
    if (kind == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &weighted);
    else
        PMPI_Comm_size(comm, &sources);
    return sources;
}

static int total_of(const int *counts, int ranks)
{
    int total = 0;
    for (int rank = 0; rank < ranks; rank++)
        total += counts[rank];
    return total;
}

static void add_block(struct target *target, size_t offset, size_t bytes)
{
    if (bytes == 0 || target->receive == MPI_IN_PLACE)
        return;
    target->last = (struct block){target->receive + offset, bytes};
    if (!target->first.at)
        target->first = target->last;
}

static struct target even(const void *send, void *receive, int blocks, int count, MPI_Datatype type)
{
    struct target target = {.send = send, .receive = receive};
    for (int i = 0; i < blocks; i++)
        add_block(&target, (size_t)i * fault_extent(count, type), fault_extent(count, type));
    return target;
}

static struct target varied(const void *send, void *receive, int blocks, const int *counts,
                            const int *places, MPI_Datatype type)
{
    struct target target = {.send = send, .receive = receive};
    for (int i = 0; i < blocks; i++)
        add_block(&target, fault_extent(places[i], type), fault_extent(counts[i], type));
    return target;
}

static struct target typed(const void *send, void *receive, int blocks, const int *counts,
                           const int *places, const MPI_Aint *offsets, const MPI_Datatype *types)
{
    struct target target = {.send = send, .receive = receive};
    for (int i = 0; i < blocks; i++)
        add_block(&target, (size_t)(places ? places[i] : offsets[i]),
                  fault_extent(counts[i], types[i]));
    return target;
}

/* What the last block is to hold in the end, if the fault decides that before the call. */
static const void *before(struct fault fault, struct target target)
{
    if (fault_is(fault, "lazy") && rank_in(MPI_COMM_WORLD) == 0)
        usleep(200000);
    const bool keeps = fault_is(fault, "drop") && target.last.at;
    return keeps ? fault_copy(target.last.at, target.last.bytes) : NULL;
}

static void harm(struct fault fault, struct target target, const void *kept)
{
    static const void *first_struck;
    const struct block first = target.first, last = target.last;
    if (fault_is(fault, "scribble") && target.send != MPI_IN_PLACE)
        ((unsigned char *)target.send)[fault.amount < 0 ? 0 : fault.amount] ^= 1;
    if (!last.at)
        return;
    if (fault_is(fault, "stale"))
        kept = first_struck ? first_struck : (first_struck = fault_copy(last.at, last.bytes));
    if (fault_is(fault, "echo"))
        kept = first.at;
    if (kept)
        memcpy(last.at, kept, last.bytes);
    if (fault_is(fault, "flip"))
        fault_flip_bit(fault, last.at, last.bytes);
    if (fault_is(fault, "extra") || fault_is(fault, "underrun"))
        target.receive[fault.amount] ^= 1; /* the amount is -1 if not given */
    for (size_t i = 0; fault_is(fault, "saturate") && i < last.bytes; i++) {
        if (last.at[i] < ((const unsigned char *)target.send)[i])
            last.at[i] = 255;
    }
    for (size_t i = 0; fault_is(fault, "swap") && i < first.bytes && i < last.bytes; i++) {
        const unsigned char byte = first.at[i];
        first.at[i] = last.at[i];
        last.at[i] = byte;
    }
}

/* A struck request completes at once, so that MPI_Wait and MPI_Test need no wrappers. */
#define STRIKE(name, where, real_call, request)                                                    \
    const struct fault fault = fault_begin(name);                                                  \
    if (!fault.kind[0])                                                                            \
        return real_call;                                                                          \
    if (fault_is(fault, "early"))                                                                  \
        return MPI_SUCCESS;                                                                        \
    const struct target target = where;                                                            \
    const void *kept = before(fault, target);                                                      \
    const int code = real_call;                                                                    \
    complete(request);                                                                             \
    harm(fault, target, kept);                                                                     \
    return fault_end(fault, code)

static void complete(MPI_Request *request)
{
    if (request && fault_planned("lazy") && rank_in(MPI_COMM_WORLD) > 0)
        *request = MPI_REQUEST_NULL;
    if (request)
        PMPI_Wait(request, MPI_STATUS_IGNORE);
}

static struct {
    bool exists;
    MPI_Request request;
    struct target target;
} persistent;

int MPI_Start(MPI_Request *request)
{
    if (!persistent.exists || *request != persistent.request)
        return PMPI_Start(request);
    STRIKE("MPI_Start", persistent.target, PMPI_Start(request), request);
}

/* MPICH 4.0 hangs on a persistent collective that was never started, so `early` hands out this. */
__attribute__((unused)) static int idle_request(MPI_Request *request)
{
    return PMPI_Send_init(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, request);
}

#define LIST(...) __VA_ARGS__

#define WRAP_INIT_AS(function, parameters, arguments, where)                                       \
    int function(LIST parameters, MPI_Info info, MPI_Request *request)                             \
    {                                                                                              \
        const int code = fault_planned("early") ? idle_request(request)                            \
                                                : P##function(LIST arguments, info, request);      \
        persistent.exists = true;                                                                  \
        persistent.request = *request;                                                             \
        persistent.target = where;                                                                 \
        return code;                                                                               \
    }
#if defined(HAVE_MPI_ALLREDUCE_INIT)
#define WRAP_INIT(name, ...) WRAP_INIT_AS(MPI_##name##_init, __VA_ARGS__)
#elif defined(HAVE_MPIX_ALLREDUCE_INIT)
#define WRAP_INIT(name, ...) WRAP_INIT_AS(MPIX_##name##_init, __VA_ARGS__)
#else
#define WRAP_INIT(name, ...)
#endif

#define WRAP_FORMS(name, iname, parameters, arguments, where)                                      \
    int MPI_##name(LIST parameters)                                                                \
    {                                                                                              \
        STRIKE("MPI_" #name, where, PMPI_##name(LIST arguments), NULL);                            \
    }                                                                                              \
    int MPI_##iname(LIST parameters, MPI_Request *request)                                         \
    {                                                                                              \
        *request = MPI_REQUEST_NULL;                                                               \
        STRIKE("MPI_" #iname, where, PMPI_##iname(LIST arguments, request), request);              \
    }                                                                                              \
    WRAP_INIT(name, parameters, arguments, where)

/* A side is a parameter list (_P) and the matching argument list (_A). */
#define WRAP(name, iname, send, receive, rest, where)                                              \
    WRAP_FORMS(name, iname, (send##_P(const void *, s), receive##_P(void *, r), rest##_P),         \
               (send##_A(s), receive##_A(r), rest##_A), where)
#define BARE_P(pointer, x) pointer x
#define BARE_A(x) x
#define EVEN_P(pointer, x) pointer x, int x##_count, MPI_Datatype x##_type
#define EVEN_A(x) x, x##_count, x##_type
#define SHARES_P(pointer, x) pointer x, const int x##_counts[], MPI_Datatype x##_type
#define SHARES_A(x) x, x##_counts, x##_type
#define V_P(pointer, x) pointer x, const int x##_counts[], const int x##_at[], MPI_Datatype x##_type
#define V_A(x) x, x##_counts, x##_at, x##_type
#define W_P(pointer, x)                                                                            \
    pointer x, const int x##_counts[], const int x##_at[], const MPI_Datatype x##_type[]
#define W_A V_A
#define WIDE_P(pointer, x)                                                                         \
    pointer x, const int x##_counts[], const MPI_Aint x##_at[], const MPI_Datatype x##_type[]
#define WIDE_A V_A
#define COMM_P MPI_Comm comm
#define COMM_A comm
#define ROOT_P int root, MPI_Comm comm
#define ROOT_A root, comm
#define OP_P MPI_Op op, MPI_Comm comm
#define OP_A op, comm
#define OP_ROOT_P MPI_Op op, int root, MPI_Comm comm
#define OP_ROOT_A op, root, comm

#define ALL sources_in(comm)
#define AT_ROOT(blocks) (rank_in(comm) == root ? (blocks) : 0)
#define EVENLY(blocks) even(s, r, blocks, r_count, r_type)
#define HARMED(count, where) (fault_harm_operand(&s, count, r_type, &op, ALL), where)
#define VARIED(blocks) varied(s, r, blocks, r_counts, r_at, r_type)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libraries differ in them
WRAP(Allgather, Iallgather, EVEN, EVEN, COMM, (fault_harm_copy(&s, s_count, s_type), EVENLY(ALL)))
WRAP(Allgatherv, Iallgatherv, EVEN, V, COMM, VARIED(ALL))
WRAP(Alltoall, Ialltoall, EVEN, EVEN, COMM, EVENLY(ALL))
WRAP(Alltoallv, Ialltoallv, V, V, COMM, VARIED(ALL))
WRAP(Alltoallw, Ialltoallw, W, W, COMM, typed(s, r, ALL, r_counts, r_at, NULL, r_type))
WRAP(Gather, Igather, EVEN, EVEN, ROOT, EVENLY(AT_ROOT(ALL)))
WRAP(Gatherv, Igatherv, EVEN, V, ROOT, VARIED(AT_ROOT(ALL)))
WRAP(Scatter, Iscatter, EVEN, EVEN, ROOT, EVENLY(1))
WRAP(Scatterv, Iscatterv, V, EVEN, ROOT, EVENLY(1))
WRAP(Reduce, Ireduce, BARE, EVEN, OP_ROOT, HARMED(r_count, EVENLY(AT_ROOT(1))))
WRAP(Allreduce, Iallreduce, BARE, EVEN, OP, HARMED(r_count, EVENLY(1)))
WRAP(Scan, Iscan, BARE, EVEN, OP, HARMED(r_count, EVENLY(1)))
WRAP(Exscan, Iexscan, BARE, EVEN, OP, EVENLY(1))
WRAP(Reduce_scatter_block, Ireduce_scatter_block, BARE, EVEN, OP, EVENLY(1))
WRAP(Reduce_scatter, Ireduce_scatter, BARE, SHARES, OP,
     HARMED(total_of(r_counts, ALL), even(s, r, 1, r_counts[rank_in(comm)], r_type)))
WRAP(Neighbor_allgather, Ineighbor_allgather, EVEN, EVEN, COMM, EVENLY(ALL))
WRAP(Neighbor_allgatherv, Ineighbor_allgatherv, EVEN, V, COMM, VARIED(ALL))
WRAP(Neighbor_alltoall, Ineighbor_alltoall, EVEN, EVEN, COMM, EVENLY(ALL))
WRAP(Neighbor_alltoallv, Ineighbor_alltoallv, V, V, COMM, VARIED(ALL))
WRAP(Neighbor_alltoallw, Ineighbor_alltoallw, WIDE, WIDE, COMM,
     typed(s, r, ALL, r_counts, NULL, r_at, r_type))
WRAP_FORMS(Bcast, Ibcast, (EVEN_P(void *, r), ROOT_P), (EVEN_A(r), ROOT_A),
           even(r, r, rank_in(comm) != root, r_count, r_type))
#define PMPI_Barrier fault_barrier
WRAP_FORMS(Barrier, Ibarrier, (COMM_P), (COMM_A), (struct target){.send = MPI_IN_PLACE})
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
