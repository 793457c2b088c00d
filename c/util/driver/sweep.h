/* Runs a task: each case becomes an instance, and each instance a row and a record. */
#ifndef VMB_DRIVER_SWEEP_H
#define VMB_DRIVER_SWEEP_H

#include "driver/plan.h"
#include "mpi/job.h"

/* Collective, also for a task that has an error. Leaves the same one on all ranks. */
void vmb_sweep(struct vmb_task *task, const struct vmb_job *job);
/* Tells how a command ended. */
void vmb_conclude(const char *program, int rank, const struct vmb_error *outcome, long results);

#endif
