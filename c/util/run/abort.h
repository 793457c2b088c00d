/* Ends the whole job from one rank, when the ranks can no longer agree on a status. */
#ifndef VMB_RUN_ABORT_H
#define VMB_RUN_ABORT_H

#include "base/error.h"
#include "run/job.h"

/* From any thread, after `delay` seconds (under 1). The process exits with `status` even if
 * MPI_Abort hangs, crashes or exits. */
_Noreturn void vmb_abort_job(const struct vmb_job *job, enum vmb_status status, double delay);

#endif
