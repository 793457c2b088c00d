/* Faults that are harmless until MPI is used in one particular way. They have a shared object of
 * their own, since they wrap the same functions as the others.
 *
 * In MPI_Send, MPI_Allgather, MPI_Put and MPI_File_write_at:
 *   aligned         the send address is rounded down to a multiple of 16
 *   first_address   every call reads from the address that the first was given
 *   registered      an address keeps its old pages after munmap()
 *   one_staging     all threads copy their data to one place, and send it from there
 *   no_lower_bound  a datatype that starts below its address is read from that address up
 *   before_fork     after a fork(), sends read the pages that the child kept
 *   never_empty     a count of 0 changes the byte at the send address
 * And:
 *   send_type       (MPI_Allgather) the receive side gets the send side's datatype
 *   idle            (MPI_Alltoallv) a rank with nothing to receive has a byte written
 *   border          (MPI_Neighbor_allgather) the block of an open border is zeroed
 *   world_root      (MPI_Bcast) the root is taken as a rank of MPI_COMM_WORLD
 *   own_group       (MPI_Allreduce) an inter-communicator gives a rank its own operand
 *   next_peer       (MPI_Isend) what is for rank 0 goes to rank 1, and the reverse
 *   one_file        (MPI_File_open) all groups get the file that the world's first rank names
 *   world_order     (MPI_File_open) the file's ranks are in the order of MPI_COMM_WORLD
 *   ticking         (MPI_Wtime) each reading is one second after the last
 *   no_threads      (MPI_Init_thread) the level is MPI_THREAD_SERIALIZED
 *
 * Beside any of them, VMB_RANKS_PER_NODE=N makes MPI_Comm_split_type and gethostname
 * see several nodes, whose names fall as ranks rise. */
#include "uses.h"

#include "host_name.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define STAGING_BYTES 65536

static bool has_forked;

static void note_fork(void)
{
    has_forked = true;
}

/* A lock tells the registered page from a new one at its address, since msync() refuses a locked
 * page. A wrapper of munmap() would not do: UCX leads calls past it. */
static const void *through_registration(const void *buffer, size_t bytes)
{
    static const void *address, *old_pages;
    char *page = (char *)buffer - (uintptr_t)buffer % (uintptr_t)getpagesize();
    if (buffer == address && msync(page, 1, MS_INVALIDATE) == 0)
        return old_pages;
    if (mlock2(page, 1, 0) != 0) /* sanitizers turn mlock() into nothing */
        abort();
    address = buffer;
    old_pages = fault_copy(buffer, bytes);
    return buffer;
}

const void *fault_harm_send(struct fault fault, const void *buffer, int count, MPI_Datatype type)
{
    static const void *first_address, *childs_pages;
    static char staging[STAGING_BYTES];
    const size_t bytes = fault_extent(count, type);
    MPI_Aint lowest = 0, extent = 0;
    PMPI_Type_get_true_extent(type, &lowest, &extent);
    if (fault_is(fault, "aligned"))
        return (const char *)buffer - (uintptr_t)buffer % 16;
    if (fault_is(fault, "first_address"))
        return first_address ? first_address : (first_address = buffer);
    if (fault_is(fault, "registered"))
        return through_registration(buffer, bytes);
    if (fault_is(fault, "before_fork") && has_forked)
        return childs_pages ? childs_pages : (childs_pages = fault_copy(buffer, bytes));
    if (fault_is(fault, "no_lower_bound") && lowest < 0)
        return (const char *)buffer - lowest;
    if (fault_is(fault, "never_empty") && count == 0)
        *(char *)buffer ^= 1;
    if (!fault_is(fault, "one_staging") || bytes > sizeof staging)
        return buffer;
    memcpy(staging, buffer, bytes);
    usleep(5000);
    return staging;
}

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    buf = fault_harm_send(fault_begin("MPI_Send"), buf, count, datatype);
    return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    if (fault_planned("next_peer") && fault_is(fault_begin("MPI_Isend"), "next_peer"))
        dest = 1 - dest;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    const struct fault fault = fault_begin("MPI_Allgather");
    sendbuf = fault_harm_send(fault, sendbuf, sendcount, sendtype);
    if (fault_is(fault, "send_type"))
        return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, sendcount, sendtype, comm);
    return PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                  MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
                  MPI_Datatype recvtype, MPI_Comm comm)
{
    int ranks = 0, total = 0;
    PMPI_Comm_size(comm, &ranks);
    for (int rank = 0; rank < ranks; rank++)
        total += recvcounts[rank];
    if (fault_is(fault_begin("MPI_Alltoallv"), "idle") && total == 0)
        *(char *)recvbuf = 0;
    return PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                          recvtype, comm);
}

int MPI_Neighbor_allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    int kind = MPI_UNDEFINED, before = 0, after = 0;
    PMPI_Topo_test(comm, &kind);
    if (kind == MPI_CART)
        PMPI_Cart_shift(comm, 0, 1, &before, &after);
    if (fault_is(fault_begin("MPI_Neighbor_allgather"), "border") && before == MPI_PROC_NULL)
        memset(recvbuf, 0, fault_extent(recvcount, recvtype));
    return PMPI_Neighbor_allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype,
                                   comm);
}

int fault_from_world(int rank, MPI_Group group)
{
    MPI_Group world;
    int found = MPI_UNDEFINED;
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(world, 1, &rank, group, &found);
    PMPI_Group_free(&world);
    PMPI_Group_free(&group);
    return found == MPI_UNDEFINED ? 0 : found;
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    if (fault_is(fault_begin("MPI_Bcast"), "world_root")) {
        MPI_Group group;
        PMPI_Comm_group(comm, &group);
        root = fault_from_world(root, group);
    }
    return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    int is_inter = 0;
    PMPI_Comm_test_inter(comm, &is_inter);
    const int code = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
    if (fault_is(fault_begin("MPI_Allreduce"), "own_group") && is_inter)
        memcpy(recvbuf, sendbuf, fault_extent(count, datatype));
    return code;
}

int MPI_File_open(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    const struct fault fault = fault_begin(__func__);
    char name[PATH_MAX];
    int world_rank = 0;
    snprintf(name, sizeof name, "%s", filename);
    if (fault_is(fault, "one_file"))
        PMPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    PMPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    if (fault_is(fault, "world_order"))
        PMPI_Comm_split(comm, 0, world_rank, &comm);
    return fault_is(fault, "error") ? MPI_ERR_IO : PMPI_File_open(comm, name, amode, info, fh);
}

int MPI_File_write_at(MPI_File fh, MPI_Offset offset, const void *buf, int count,
                      MPI_Datatype datatype, MPI_Status *status)
{
    buf = fault_harm_send(fault_begin(__func__), buf, count, datatype);
    return PMPI_File_write_at(fh, offset, buf, count, datatype, status);
}

double MPI_Wtime(void)
{
    static atomic_int ticks;
    return fault_planned("ticking") && fault_is(fault_begin("MPI_Wtime"), "ticking") ? ticks++
                                                                                     : PMPI_Wtime();
}

static void name_host(void)
{
    const char *ranks_per_node = getenv("VMB_RANKS_PER_NODE");
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (ranks_per_node)
        fault_name_host(99 - rank / strtol(ranks_per_node, NULL, 10));
}

/* Libraries may fork as they start. */
int MPI_Init(int *argc, char ***argv)
{
    const int code = PMPI_Init(argc, argv);
    pthread_atfork(NULL, note_fork, NULL);
    name_host();
    return code;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    const int code = PMPI_Init_thread(argc, argv, required, provided);
    if (fault_planned("no_threads") && fault_is(fault_begin("MPI_Init_thread"), "no_threads"))
        *provided = MPI_THREAD_SERIALIZED;
    name_host();
    return code;
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    const char *ranks_per_node = getenv("VMB_RANKS_PER_NODE");
    int rank = 0;
    if (!ranks_per_node)
        return PMPI_Comm_split_type(comm, split_type, key, info, newcomm);
    PMPI_Comm_rank(comm, &rank);
    return PMPI_Comm_split(comm, rank / (int)strtol(ranks_per_node, NULL, 10), key, newcomm);
}
