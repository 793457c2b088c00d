/* MPI errors and a full heap. Both happen on a thread that calls MPI, so MPI_Abort is allowed,
 * and needed: srun would let the other ranks run on after a plain exit. */
#include "base/activity.h"
#include "failure/events.h"
#include "failure/handlers.h"
#include "memory/available.h"
#include "mpi/error_class.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MPI's error handlers take no argument of ours. */
static struct {
    MPI_Comm world;
    enum vmb_code code;
    vmb_last_record *last_record;
    void *context;
} on_error = {.code = VMB_RUNTIME};

/* The first abort gives the job its status, so a rank that is out of memory goes ahead of those
 * that only met the consequences. */
static _Noreturn void abort_job(enum vmb_code code)
{
    vmb_clean_up(true);
    vmb_linger(code == VMB_OUT_OF_MEMORY ? 100 : 300);
    MPI_Abort(on_error.world, vmb_status_of(code));
    vmb_end_process(code);
}

static void on_full_heap(void)
{
    vmb_arm(vmb_status_of(VMB_OUT_OF_MEMORY));
    vmb_tell_abort((struct vmb_abort){VMB_OUT_OF_MEMORY, .what = "out of memory"});
    abort_job(VMB_OUT_OF_MEMORY);
}

static _Noreturn void tell_and_abort(struct vmb_abort cause)
{
    vmb_arm(vmb_status_of(cause.code));
    const struct vmb_error error = vmb_tell_abort(cause);
    if (on_error.last_record)
        on_error.last_record(on_error.context, &error);
    abort_job(cause.code);
}

_Noreturn void vmb_abort_on_error(const char *what, const char *detail)
{
    tell_and_abort((struct vmb_abort){on_error.code, what, .detail = detail});
}

static enum vmb_code code_of(int error_class, bool is_shortage)
{
    if (error_class == MPI_ERR_UNSUPPORTED_OPERATION)
        return VMB_UNSUPPORTED_OPERATION;
    if (vmb_activity()->allows_refusal &&
        (error_class == MPI_ERR_OP || error_class == MPI_ERR_TYPE))
        return VMB_UNSUPPORTED_PAIR;
    return is_shortage ? VMB_OUT_OF_MEMORY : on_error.code;
}

static void on_mpi_error(int code)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    static _Thread_local bool is_mine;
    while (!is_mine && atomic_flag_test_and_set(&is_taken))
        vmb_linger(100); /* another thread is ending the job */
    is_mine = true;
    const struct vmb_activity *activity = vmb_activity();
    char text[MPI_MAX_ERROR_STRING] = "", what[MPI_MAX_ERROR_STRING + 16] = "MPI error";
    int length = 0, error_class = MPI_ERR_UNKNOWN;
    MPI_Error_string(code, text, &length);
    MPI_Error_class(code, &error_class);
    /* Few libraries answer MPI_ERR_NO_MEM, and a full node is not the library's fault. */
    const char *shortage =
        vmb_memory_short_of(activity->case_size, strcmp(activity->call, "MPI_Win_allocate") == 0);
    if (!shortage && error_class == MPI_ERR_NO_MEM)
        shortage = "in the library";
    if (shortage)
        snprintf(what, sizeof what, "out of memory %s: MPI error", shortage);
    const char *excuse = shortage ? NULL : activity->excuse;
    if (excuse)
        snprintf(what, sizeof what, "MPI error (%s)", text);
    tell_and_abort((struct vmb_abort){.code = excuse ? VMB_GPU_EXCEPTED
                                                     : code_of(error_class, shortage != NULL),
                                      .what = what,
                                      .detail = excuse ? excuse : text,
                                      .error_class = vmb_error_class_name(error_class)});
}

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    on_mpi_error(*code);
}

static void on_window_error(MPI_Win *window, int *code, ...)
{
    (void)window;
    on_mpi_error(*code);
}

void vmb_catch_mpi_errors(const struct vmb_comm *comm)
{
    MPI_Errhandler handler;
    on_error.world = comm->tested;
    MPI_Comm_create_errhandler(on_comm_error, &handler);
    MPI_Comm_set_errhandler(comm->tested, handler);
    MPI_Comm_set_errhandler(comm->harness, handler);
    if (comm->tested == MPI_COMM_WORLD) /* where MPI 4 raises the errors of datatype calls */
        MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    at_quick_exit(on_full_heap);
}

void vmb_catch_window_errors(MPI_Win window)
{
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(on_window_error, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
}

void vmb_on_mpi_error(enum vmb_code code, vmb_last_record *last_record, void *context)
{
    on_error.code = code;
    on_error.last_record = last_record;
    on_error.context = context;
}
