/* Notices the ways in which a run ends without agreement, names the activity, and ends it. */
#pragma once

#include "failure/ending.h"
#include "mpi/comm.h"

/* deadline.c: before MPI starts, so that a hang in MPI_Init is caught as well. */
void vmb_watch_deadline(struct vmb_error *error);

/* signals.c: after MPI has started, so that the library's own handlers come second. */
void vmb_catch_crashes(void);
/* After a crash or a hang: ends with status 77 if the activity has an excuse. */
void vmb_end_if_excused(const char *what);
/* Runs `hook` at any sudden end, a signal from outside included. From the main thread. */
void vmb_clean_up_at_sudden_end(vmb_clean_up_hook *hook, void *context);
void vmb_forget_clean_up(void);

/* mpi_errors.c: these end the job with MPI_Abort. The first also takes a heap that runs full. */
void vmb_catch_mpi_errors(const struct vmb_comm *comm);
void vmb_catch_window_errors(MPI_Win window); /* windows inherit no handler */
/* What an MPI error means from now on. `last_record` may be NULL. */
typedef void vmb_last_record(void *context, const struct vmb_error *error);
void vmb_on_mpi_error(enum vmb_code code, vmb_last_record *last_record, void *context);
/* Ends the job as an MPI error does, for an error in another library under test. */
_Noreturn void vmb_abort_on_error(const char *what, const char *detail);
