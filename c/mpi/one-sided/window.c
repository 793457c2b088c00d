#include "window.h"

#include "memory/available.h"
#include "run/watchdog.h"
#include "synchronize.h"

#include <inttypes.h>

/* Open MPI touches every rank's part of an allocated window, so a rank that is no target asks for
 * little. It keeps the size's low bits, which decide where the next rank's part starts. */
uint64_t rma_window_bytes(const struct rma_state *state, uint64_t bytes)
{
    const uint64_t little = 65536;
    if (state->transfer.is_target || state->window_kind != RMA_ALLOCATE || bytes < little)
        return bytes;
    return little + bytes % little;
}

/* The library owns this memory, so the guards of a checked run lie inside the window. They are a
 * multiple of any alignment, which leaves an odd size odd. */
static void allocate_window(struct vmb_run *run, struct rma_transfer *transfer, uint64_t bytes)
{
    const uint64_t guard = run->settings.check.enabled ? VMB_GUARD_BYTES : 0;
    unsigned char *base = NULL;
    vmb_watchdog_call("MPI_Win_allocate");
    MPI_Win_allocate((MPI_Aint)(bytes + 2 * guard), 1, MPI_INFO_NULL, run->job.comm, (void *)&base,
                     &transfer->window);
    vmb_watchdog_cover_window(transfer->window);
    vmb_buffer_borrow(&transfer->exposed, &run->workspace, base + guard, bytes);
    transfer->displacement = (MPI_Aint)guard;
}

static void attach_to_window(struct vmb_run *run, struct rma_transfer *transfer, uint64_t bytes)
{
    vmb_watchdog_call("MPI_Win_create_dynamic");
    MPI_Win_create_dynamic(MPI_INFO_NULL, run->job.comm, &transfer->window);
    vmb_watchdog_cover_window(transfer->window);
    vmb_watchdog_call("MPI_Win_attach");
    MPI_Win_attach(transfer->window, transfer->exposed.mpi, (MPI_Aint)bytes);
    const int targets[] = {0, run->job.ranks - 1};
    for (size_t i = 0; i < VMB_LENGTH(targets); i++) {
        MPI_Aint address = 0;
        MPI_Get_address(transfer->exposed.mpi, &address);
        vmb_job_broadcast(&run->job, &address, sizeof address, targets[i]);
        if (targets[i] == transfer->target)
            transfer->displacement = address;
    }
}

/* Memory may have gone since the run began, and few libraries survive a failed allocation. */
bool rma_window_fits(struct vmb_run *run, uint64_t bytes)
{
    const struct rma_state *state = run->state;
    if (state->window_kind != RMA_ALLOCATE || bytes < VMB_RESERVE_BYTES)
        return true;
    const char *shortage = vmb_memory_short_of(rma_window_bytes(state, bytes), false);
    if (shortage)
        vmb_fail(&run->error, VMB_RUNTIME, "out of memory %s for a window of size %" PRIu64,
                 shortage, bytes);
    return vmb_agree(run);
}

void rma_create_window(struct vmb_run *run, uint64_t bytes)
{
    struct rma_state *state = run->state;
    struct rma_transfer *transfer = &state->transfer;
    transfer->exposed.bytes = bytes;
    if (state->window_kind == RMA_ALLOCATE) {
        allocate_window(run, transfer, rma_window_bytes(state, bytes));
    } else if (state->window_kind == RMA_DYNAMIC) {
        attach_to_window(run, transfer, bytes);
    } else {
        vmb_watchdog_call("MPI_Win_create");
        MPI_Win_create(transfer->exposed.mpi, (MPI_Aint)bytes, 1, MPI_INFO_NULL, run->job.comm,
                       &transfer->window);
        vmb_watchdog_cover_window(transfer->window);
    }
    vmb_watchdog_call(run->program->call);
}

void rma_free_window(struct vmb_run *run)
{
    struct rma_state *state = run->state;
    struct rma_transfer *transfer = &state->transfer;
    vmb_job_barrier(&run->job); /* nothing may be detached while an origin still aims at it */
    vmb_watchdog_call("MPI_Win_free");
    if (state->window_kind == RMA_DYNAMIC)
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
