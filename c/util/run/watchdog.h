/* Names the rank, call and case when a run hangs, crashes, fills the heap or gets an MPI error.
 *
 * There is one per process, because signal and MPI error handlers take no argument of ours. */
#ifndef VMB_RUN_WATCHDOG_H
#define VMB_RUN_WATCHDOG_H

#include "base/error.h"

#include <mpi.h>
#include <stdint.h>

struct vmb_run;

/* Before MPI starts, so that a hang in MPI_Init is caught as well. */
void vmb_watchdog_start(struct vmb_run *run);
/* After MPI has started: takes the errors of the job's communicators, and fatal signals. */
void vmb_watchdog_cover_job(void);
/* Windows do not inherit an error handler. */
void vmb_watchdog_cover_window(MPI_Win window);
void vmb_watchdog_stop(void);

/* All three count as progress. `call` must be a string that stays. */
void vmb_watchdog_case(const char *description, uint64_t size);
void vmb_watchdog_call(const char *call);
void vmb_watchdog_progress(void);

/* Runs `cleanup`, which must be async-signal-safe, if the process ends in any of the ways above. */
void vmb_watchdog_on_exit(void (*cleanup)(void *context), void *context);

/* Reports an MPI error code and ends the job. Ranks cannot agree first: they may be anywhere. */
_Noreturn void vmb_abort_on_mpi_error(int code);

#endif
