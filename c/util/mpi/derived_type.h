/* The MPI datatype for a shape. */
#ifndef VMB_MPI_DERIVED_TYPE_H
#define VMB_MPI_DERIVED_TYPE_H

#include "data/shape.h"

#include <mpi.h>

/* Committed, with lower bound 0 and the shape's span as its extent. */
MPI_Datatype vmb_derived_type(const struct vmb_derived *derived, const struct vmb_type *type,
                              const struct vmb_shape *shape);

#endif
