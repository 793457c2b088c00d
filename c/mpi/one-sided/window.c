#include "window.h"

#include "failure/activity.h"
#include "failure/handlers.h"
#include "memory/available.h"
#include "synchronize.h"

#include <inttypes.h>

/* Open MPI touches every rank's part of an allocated window, so a rank that is no target asks for
 * little. It keeps the size's low bits, which decide where the next rank's part starts. */
uint64_t rma_window_bytes(const struct rma_instance *rma, uint64_t bytes)
{
    const uint64_t little = 65536;
    return rma->transfer.is_target || bytes < little ? bytes : little + bytes % little;
}

/* Memory may have gone since the run began, and few libraries survive a failed allocation. */
static bool allocation_fits(const struct rma_instance *rma, uint64_t bytes)
{
    if (bytes < VMB_RESERVE_BYTES)
        return true;
    const char *shortage = vmb_memory_short_of(rma_window_bytes(rma, bytes), false);
    if (shortage)
        vmb_fail(rma->context->error, VMB_RUNTIME, "out of memory %s for a window of size %" PRIu64,
                 shortage, bytes);
    return vmb_agree(rma->context->comm, rma->context->error);
}

/* The three kinds of window. Each returns the displacement of the target's data.
 *
 * The library owns this memory, so the guards of a checked run lie inside the window. They are a
 * multiple of any alignment, which leaves an odd size odd. */
static MPI_Aint allocate_window(const struct vmb_context *context, struct rma_transfer *transfer,
                                uint64_t bytes)
{
    const uint64_t guard = context->settings->check.enabled ? VMB_GUARD_BYTES : 0;
    unsigned char *base = NULL;
    vmb_activity_call("MPI_Win_allocate");
    MPI_Win_allocate((MPI_Aint)(bytes + 2 * guard), 1, MPI_INFO_NULL, context->comm->tested,
                     (void *)&base, &transfer->window);
    vmb_catch_window_errors(transfer->window);
    vmb_buffer_borrow(&transfer->exposed, context->workspace, base + guard, bytes);
    return (MPI_Aint)guard;
}

static MPI_Aint attach_to_window(const struct vmb_comm *comm, struct rma_transfer *transfer,
                                 uint64_t bytes)
{
    vmb_activity_call("MPI_Win_create_dynamic");
    MPI_Win_create_dynamic(MPI_INFO_NULL, comm->tested, &transfer->window);
    vmb_catch_window_errors(transfer->window);
    vmb_activity_call("MPI_Win_attach");
    MPI_Win_attach(transfer->window, transfer->exposed.mpi, (MPI_Aint)bytes);
    MPI_Aint of_first = 0;
    MPI_Get_address(transfer->exposed.mpi, &of_first);
    MPI_Aint of_last = of_first;
    vmb_comm_broadcast(comm, &of_first, sizeof of_first, 0);
    vmb_comm_broadcast(comm, &of_last, sizeof of_last, comm->ranks - 1);
    return transfer->target == 0 ? of_first : of_last;
}

static bool grants_lock(const struct vmb_comm *comm, MPI_Win window)
{
    const int target = comm->ranks - 1;
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    const bool is_granted = MPI_Win_lock(MPI_LOCK_SHARED, target, 0, window) == MPI_SUCCESS &&
                            MPI_Win_unlock(target, window) == MPI_SUCCESS;
    return vmb_comm_first_rank(comm, !is_granted) < 0;
}

/* The standard lets a library restrict locks to its own memory. One that grants none there either
 * has a fault, which the case goes on to meet. */
static bool refuses_locks_on(const struct vmb_comm *comm, MPI_Win window)
{
    const MPI_Aint bytes = 64;
    void *memory = NULL;
    MPI_Win own = MPI_WIN_NULL;
    vmb_activity_call("MPI_Win_lock");
    if (grants_lock(comm, window))
        return false;
    MPI_Alloc_mem(bytes, MPI_INFO_NULL, (void *)&memory);
    MPI_Win_create(memory, bytes, 1, MPI_INFO_NULL, comm->tested, &own);
    const bool is_restricted = grants_lock(comm, own);
    MPI_Win_free(&own);
    MPI_Free_mem(memory);
    return is_restricted;
}

static MPI_Aint create_window(const struct vmb_context *context, struct rma_transfer *transfer,
                              uint64_t bytes)
{
    vmb_activity_call("MPI_Win_create");
    MPI_Win_create(transfer->exposed.mpi, (MPI_Aint)bytes, 1, MPI_INFO_NULL, context->comm->tested,
                   &transfer->window);
    if (rma_is_passive(transfer->sync) && refuses_locks_on(context->comm, transfer->window))
        vmb_fail(context->error, VMB_UNSUPPORTED,
                 "this library grants locks only on memory from MPI_Alloc_mem, as the standard "
                 "allows; use -w allocate, -w dynamic, -s fence or -s pscw");
    vmb_catch_window_errors(transfer->window);
    return 0;
}

void rma_create_window(struct rma_instance *rma, uint64_t bytes)
{
    const struct vmb_context *context = rma->context;
    struct rma_transfer *transfer = &rma->transfer;
    MPI_Aint start = 0;
    if (rma->window_kind == RMA_CREATE)
        start = create_window(context, transfer, bytes);
    else if (rma->window_kind == RMA_DYNAMIC)
        start = attach_to_window(context->comm, transfer, bytes);
    else if (allocation_fits(rma, bytes))
        start = allocate_window(context, transfer, rma_window_bytes(rma, bytes));
    /* In a dynamic window these are addresses, which a plain sum may overflow. */
    for (uint64_t slot = 0; slot < transfer->slots; slot++)
        transfer->displacement[slot] =
            MPI_Aint_add(start, (MPI_Aint)(slot * transfer->message.span));
    vmb_activity_call(context->program->call);
}

void rma_free_window(struct rma_instance *rma)
{
    struct rma_transfer *transfer = &rma->transfer;
    if (transfer->window == MPI_WIN_NULL)
        return;
    vmb_comm_barrier(rma->context->comm); /* nothing may be detached while an origin aims at it */
    vmb_activity_call("MPI_Win_free");
    if (rma->window_kind == RMA_DYNAMIC)
        MPI_Win_detach(transfer->window, transfer->exposed.mpi);
    MPI_Win_free(&transfer->window);
}

/* Under fence and pscw, those calls themselves bring the window's two copies together. */
void rma_begin_local_access(const struct rma_transfer *transfer)
{
    if (!rma_is_passive(transfer->sync))
        return;
    MPI_Win_lock(MPI_LOCK_SHARED, transfer->rank, 0, transfer->window);
    MPI_Win_sync(transfer->window);
}

void rma_end_local_access(const struct rma_transfer *transfer)
{
    if (!rma_is_passive(transfer->sync))
        return;
    MPI_Win_sync(transfer->window);
    MPI_Win_unlock(transfer->rank, transfer->window);
}
