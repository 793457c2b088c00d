#include "mpi/comm.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

struct vmb_comm vmb_comm_of(MPI_Comm tested)
{
    struct vmb_comm comm = {.tested = tested};
    PMPI_Comm_dup(tested, &comm.harness);
    PMPI_Comm_rank(tested, &comm.rank);
    PMPI_Comm_size(tested, &comm.ranks);
    return comm;
}

/* On the communicator under test, as in OMB: a library may tune it apart from a duplicate, and the
 * way that ranks leave a barrier shows in the call that is timed next. An inter-communicator's
 * barrier need not hold a rank for those of its own group. */
void vmb_comm_barrier(const struct vmb_comm *comm)
{
    PMPI_Barrier(comm->first_group ? comm->harness : comm->tested);
}

void vmb_comm_wait_at(const struct vmb_comm *comm, int waiter)
{
    const int tag = 32767; /* the largest that every library has, and no other user of `harness` */
    if (comm->rank != waiter)
        PMPI_Send(NULL, 0, MPI_BYTE, waiter, tag, comm->harness);
    /* By name: between hosts, MPICH 5 can lose a message to a receive from MPI_ANY_SOURCE. */
    for (int sender = 0; comm->rank == waiter && sender < comm->ranks; sender++) {
        if (sender != waiter)
            PMPI_Recv(NULL, 0, MPI_BYTE, sender, tag, comm->harness, MPI_STATUS_IGNORE);
    }
}

#define AGREEMENT_TAG 32766

union number {
    int64_t integer;
    double real;
};

/* Not MPI_Reduce_local, which crashes in a session of Open MPI 5. */
static union number combined(union number a, union number b, MPI_Datatype type, MPI_Op op)
{
    const bool is_real = type == MPI_DOUBLE;
    if (op == MPI_SUM)
        return is_real ? (union number){.real = a.real + b.real}
                       : (union number){.integer = a.integer + b.integer};
    const bool is_less = is_real ? a.real < b.real : a.integer < b.integer;
    return is_less == (op == MPI_MIN) ? a : b;
}

/* By recursive doubling among the ranks below a power of two, which stand in for the others. */
static union number reduce(const struct vmb_comm *comm, union number own, MPI_Datatype type,
                           MPI_Op op)
{
    int core = 1;
    union number other = {0};
    while (core <= comm->ranks / 2)
        core *= 2;
    if (comm->rank >= core) {
        PMPI_Sendrecv(&own, 1, type, comm->rank - core, AGREEMENT_TAG, &other, 1, type,
                      comm->rank - core, AGREEMENT_TAG, comm->harness, MPI_STATUS_IGNORE);
        return other;
    }
    const bool stands_in = comm->rank < comm->ranks - core;
    if (stands_in) {
        PMPI_Recv(&other, 1, type, comm->rank + core, AGREEMENT_TAG, comm->harness,
                  MPI_STATUS_IGNORE);
        own = combined(own, other, type, op);
    }
    for (int bit = 1; bit < core; bit *= 2) {
        PMPI_Sendrecv(&own, 1, type, comm->rank ^ bit, AGREEMENT_TAG, &other, 1, type,
                      comm->rank ^ bit, AGREEMENT_TAG, comm->harness, MPI_STATUS_IGNORE);
        own = combined(own, other, type, op);
    }
    if (stands_in)
        PMPI_Send(&own, 1, type, comm->rank + core, AGREEMENT_TAG, comm->harness);
    return own;
}

static int64_t reduce_integer(const struct vmb_comm *comm, int64_t value, MPI_Op op)
{
    return reduce(comm, (union number){.integer = value}, MPI_INT64_T, op).integer;
}

int64_t vmb_comm_max(const struct vmb_comm *comm, int64_t value)
{
    return reduce_integer(comm, value, MPI_MAX);
}

int64_t vmb_comm_sum(const struct vmb_comm *comm, int64_t value)
{
    return reduce_integer(comm, value, MPI_SUM);
}

double vmb_comm_reduce(const struct vmb_comm *comm, double value, MPI_Op op)
{
    return reduce(comm, (union number){.real = value}, MPI_DOUBLE, op).real;
}

int vmb_comm_first_rank(const struct vmb_comm *comm, bool says)
{
    const int first = (int)reduce_integer(comm, says ? comm->rank : comm->ranks, MPI_MIN);
    return first < comm->ranks ? first : -1;
}

void vmb_comm_broadcast(const struct vmb_comm *comm, void *bytes, size_t count, int root)
{
    const int64_t ranks = comm->ranks, place = (comm->rank - root + ranks) % ranks;
    for (int64_t reached = 1; reached < ranks; reached *= 2) {
        if (place >= reached && place < 2 * reached)
            PMPI_Recv(bytes, (int)count, MPI_BYTE, (int)((comm->rank - reached + ranks) % ranks),
                      AGREEMENT_TAG, comm->harness, MPI_STATUS_IGNORE);
        else if (place < reached && place + reached < ranks)
            PMPI_Send(bytes, (int)count, MPI_BYTE, (int)((comm->rank + reached) % ranks),
                      AGREEMENT_TAG, comm->harness);
    }
}

struct vmb_words vmb_comm_gather_text(const struct vmb_comm *comm, const char *text)
{
    const size_t count = comm->rank == 0 ? (size_t)comm->ranks : 0;
    const int length = (int)strlen(text);
    int *lengths = vmb_allocate(count, sizeof(int)), *starts = vmb_allocate(count + 1, sizeof(int));
    PMPI_Gather(&length, 1, MPI_INT, lengths, 1, MPI_INT, 0, comm->harness);
    for (size_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + lengths[i];
    char *all = vmb_allocate((size_t)starts[count], 1);
    PMPI_Gatherv(text, length, MPI_CHAR, all, lengths, starts, MPI_CHAR, 0, comm->harness);

    struct vmb_words texts = {vmb_allocate(count, sizeof(char *)), count};
    for (size_t i = 0; i < count; i++)
        texts.word[i] = vmb_trimmed(all + starts[i], (size_t)lengths[i]);
    free(all);
    free(lengths);
    free(starts);
    return texts;
}

bool vmb_agree(const struct vmb_comm *comm, struct vmb_error *error)
{
    const int first = vmb_comm_first_rank(comm, error->code != VMB_OK);
    if (first < 0)
        return true;
    if (first > 0 && first == comm->rank) {
        const struct vmb_error own = *error;
        error->code = VMB_OK;
        vmb_fail(error, own.code, "rank %d: %s", first, own.message);
    }
    vmb_comm_broadcast(comm, error, sizeof *error, first);
    return false;
}
