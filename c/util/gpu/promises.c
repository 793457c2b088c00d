#include "gpu/promises.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REASON(why)                                                                                \
    "not supported by this library, " why                                                          \
    ". Use --staging host, or --assume-gpu-aware to count this as a fault"

/* The CUDA chapter of Open MPI 5's manual has one pair of lists for UCX, and one for other
 * transports. Its ROCm chapter excepts nothing. A persistent reduction is in none of the lists, and
 * runs the code of the non-blocking one. */
static const char computing_calls[] =
    " MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op"
    " MPI_Compare_and_swap MPI_Iallreduce MPI_Ireduce MPI_Ireduce_scatter MPI_Ireduce_scatter_block"
    " MPI_Iscan MPI_Allreduce_init MPI_Reduce_init MPI_Reduce_scatter_init"
    " MPI_Reduce_scatter_block_init MPI_Scan_init MPI_Exscan_init ";
static const char computing_calls_without_ucx[] = " MPI_Iexscan ";
static const char moving_calls[] = " MPI_Rput MPI_Rget ";
static const char moving_calls_with_ucx[] = " MPI_Put MPI_Get ";
static const char moving_calls_without_ucx[] =
    " MPI_Iallgather MPI_Iallgatherv MPI_Ialltoall MPI_Ialltoallv MPI_Ialltoallw MPI_Ibcast ";

enum choice {
    OPEN, /* the library decides, and does not tell */
    CHOSEN,
    RULED_OUT
};

static bool is_among(const char *call, const char *calls)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", call);
    return strstr(calls, word) != NULL;
}

/* The variable lists the components that may serve or, after a '^', those that may not. */
static enum choice choice_of(const char *variable, const char *component)
{
    const char *list = getenv(variable);
    if (!list || !*list)
        return OPEN;
    const bool is_listed = strstr(list, component) != NULL;
    if (*list == '^')
        return is_listed ? RULED_OUT : OPEN;
    return !is_listed ? RULED_OUT : strchr(list, ',') ? OPEN : CHOSEN;
}

/* Where the transport is open, only what both lists except is excused. */
static struct vmb_excuse by_open_mpi_manual(const char *call)
{
    const enum choice ucx = choice_of("OMPI_MCA_pml", "ucx");
    const bool computes = is_among(call, computing_calls) ||
                          (ucx == RULED_OUT && is_among(call, computing_calls_without_ucx));
    const bool moves = is_among(call, moving_calls) ||
                       (ucx == CHOSEN && is_among(call, moving_calls_with_ucx)) ||
                       (ucx == RULED_OUT && is_among(call, moving_calls_without_ucx));
    if (!computes && !moves)
        return (struct vmb_excuse){0};
    return (struct vmb_excuse){REASON("whose manual promises no device memory for this call"),
                               computes};
}

/* ROMIO stages device buffers from MPICH 4.3 on. Open MPI's copies of it are older. */
static bool has_older_romio(const char *version)
{
    static const char mpich[] = "MPICH Version:";
    if (strstr(version, "Open MPI"))
        return choice_of("OMPI_MCA_io", "romio") == CHOSEN ||
               choice_of("OMPI_MCA_io", "ompio") == RULED_OUT;
    if (strncmp(version, mpich, strlen(mpich)) != 0)
        return false;
    char *rest = NULL;
    const long major = strtol(version + strlen(mpich), &rest, 10);
    return major < 4 || (major == 4 && *rest == '.' && strtol(rest + 1, NULL, 10) < 3);
}

struct vmb_excuse vmb_excuse_for(const char *version, bool is_cuda, const char *call)
{
    const bool is_file_call = strstr(call, "MPI_File_") || strstr(call, "MPI-IO");
    if (is_file_call && has_older_romio(version))
        return (struct vmb_excuse){.reason = REASON("whose ROMIO takes no device memory")};
    return is_cuda && strstr(version, "Open MPI") ? by_open_mpi_manual(call)
                                                  : (struct vmb_excuse){0};
}
