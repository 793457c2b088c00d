/* Several hosts on one machine, with faulty links between them. A library of its own.
 *
 *   VMB_RANKS_PER_NODE=N    after MPI_Init, hosts are called node0, node1, ...
 *   VMB_LINK_DELAY=N        microseconds for each transfer, on every link
 *   VMB_SLOW_LINKS=2:*,0:1  FROM:TO in ranks; these take ten times as long
 *   VMB_BAD_LINKS=1:3       on these, one bit of each large transfer is wrong */
#include "host_name.h"

#include <fnmatch.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SMALLEST_HARMED 16

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static int own_rank = -1;

int MPI_Init(int *argc, char ***argv)
{
    const int code = PMPI_Init(argc, argv);
    const long per_node = number_in("VMB_RANKS_PER_NODE");
    PMPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    if (per_node > 0)
        fault_name_host(own_rank / per_node);
    return code;
}

static bool is_listed(const char *variable, int from, int to)
{
    char link[32], list[256], *rest = NULL;
    snprintf(link, sizeof link, "%d:%d", from, to);
    snprintf(list, sizeof list, "%s", getenv(variable) ? getenv(variable) : "");
    for (char *one = strtok_r(list, ",", &rest); one; one = strtok_r(NULL, ",", &rest)) {
        if (fnmatch(one, link, 0) == 0)
            return true;
    }
    return false;
}

/* Waits, and says whether to harm the data. */
static bool cross(int from, int to, int count)
{
    const long delay =
        number_in("VMB_LINK_DELAY") * (is_listed("VMB_SLOW_LINKS", from, to) ? 10 : 1);
    if (delay > 0)
        usleep((useconds_t)delay);
    return count >= SMALLEST_HARMED && is_listed("VMB_BAD_LINKS", from, to);
}

/* The copy stays, since MPI may read it long after the call. */
static const void *sent(const void *data, int count, MPI_Datatype type, int to)
{
    int size = 0;
    PMPI_Type_size(type, &size);
    if (!cross(own_rank, to, count))
        return data;
    unsigned char *copy = malloc((size_t)count * (size_t)size);
    if (!copy)
        abort();
    memcpy(copy, data, (size_t)count * (size_t)size);
    copy[count / 2] ^= 1;
    return copy;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc) */
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return PMPI_Isend(sent(buf, count, datatype, dest), count, datatype, dest, tag, comm, request);
}

int MPI_Put(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
            int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
            MPI_Win win)
{
    return PMPI_Put(sent(origin_addr, origin_count, origin_datatype, target_rank), origin_count,
                    origin_datatype, target_rank, target_disp, target_count, target_datatype, win);
}

int MPI_Accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                   int target_rank, MPI_Aint target_disp, int target_count,
                   MPI_Datatype target_datatype, MPI_Op op, MPI_Win win)
{
    return PMPI_Accumulate(sent(origin_addr, origin_count, origin_datatype, target_rank),
                           origin_count, origin_datatype, target_rank, target_disp, target_count,
                           target_datatype, op, win);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

int MPI_Get(void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
            MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win)
{
    const bool is_harmed = cross(target_rank, own_rank, origin_count);
    const int code = PMPI_Get(origin_addr, origin_count, origin_datatype, target_rank, target_disp,
                              target_count, target_datatype, win);
    if (is_harmed) {
        PMPI_Win_flush(target_rank, win);
        ((unsigned char *)origin_addr)[origin_count / 2] ^= 1;
    }
    return code;
}
