/* 2 ranks. The same fault as in reduce_scatter_block_resized_type.c, in MPI_Reduce_scatter. */
#include <mpi.h>

#define MPI_Reduce_scatter_block(in, out, count, ...)                                              \
    MPI_Reduce_scatter(in, out, (const int[]){count, count}, __VA_ARGS__)

#include "reduce_scatter_block_resized_type.c"
