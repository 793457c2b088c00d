/* MPI's handles for VMB's types and ops, and messages of more than INT_MAX elements. */
#ifndef VMB_MPI_HANDLES_H
#define VMB_MPI_HANDLES_H

#include "data/types.h"

#include <mpi.h>

MPI_Datatype vmb_mpi_type(const struct vmb_type *type);
MPI_Op vmb_mpi_op(enum vmb_op op); /* MPI_OP_NULL for the two that are no MPI_Op */

/* A committed type of `count` elements in a row, for libraries without the _c calls. */
MPI_Datatype vmb_large_contiguous_type(MPI_Datatype element, uint64_t count);

#endif
