#ifndef VMB_TESTS_BARRIER_H
#define VMB_TESTS_BARRIER_H

#include <mpi.h>

/* PMPI_Barrier, unless barrier.c has a fault for it. */
int fault_barrier(MPI_Comm comm);

#endif
