/* Who aims at whom, and the buffers that all cases share. */
#include "base/sizes.h"
#include "measure.h"
#include "presentation.h"
#include "synchronize.h"
#include "window.h"

static bool plan(struct vmb_run *run)
{
    const struct rma_state *state = run->state;
    const enum rma_sync sync = (enum rma_sync)state->sync;
    if ((run->program->features & RMA_IS_BIDIRECTIONAL) && rma_is_passive(sync))
        return vmb_fail(&run->error, VMB_USAGE,
                        "-s (--sync-option): '%s' is not one of fence, pscw",
                        rma_sync_keyword(sync));
    return true;
}

static enum rma_traffic traffic_of(const struct vmb_run *run, enum rma_sync sync)
{
    if (run->program->features & RMA_IS_BIDIRECTIONAL)
        return RMA_BOTH_WAYS;
    const bool is_latency = !(run->program->features & VMB_HAS_WINDOW);
    return is_latency && !rma_is_passive(sync) && run->job.ranks == 2 ? RMA_PING_PONG : RMA_ONE_WAY;
}

static bool configure(struct vmb_run *run)
{
    const struct rma_operation *operation = run->program->operation;
    struct rma_state *state = run->state;
    const bool contends = run->program->features & RMA_CONTENDS;
    const int rank = run->job.rank, last = run->job.ranks - 1;
    if (last < 1 || (last > 1 && !contends))
        return vmb_fail(&run->error, VMB_USAGE, "this program needs %s 2 ranks, not '%d'",
                        contends ? "at least" : "exactly", run->job.ranks);
    if (state->window_kind == RMA_ALLOCATE && vmb_accelerator_in_use(&run->accelerator))
        state->window_kind = RMA_CREATE; /* MPI_Win_allocate gives only host memory */

    const enum rma_sync sync = (enum rma_sync)state->sync;
    const enum rma_traffic traffic = traffic_of(run, sync);
    /* Exclusive locks would make contending origins take turns, and so prove nothing. */
    const bool is_exclusive = last == 1 && (operation->exclusive_syncs & 1U << sync);
    state->transfer = (struct rma_transfer){
        .sync = sync,
        .traffic = traffic,
        .lock_type = is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED,
        .peers = MPI_GROUP_NULL,
        .rank = rank,
        .target = rank == last ? 0 : last,
        .is_origin = rank != last || traffic != RMA_ONE_WAY,
        .is_target = rank == last || traffic != RMA_ONE_WAY,
        .is_staged = run->workspace.placement.staged,
        .target_is_read = !operation->sends,
        .slots = run->program->features & VMB_HAS_WINDOW ? run->settings.window_size : 1,
    };
    return true;
}

static uint64_t footprint(const struct vmb_run *run, const struct vmb_case *item)
{
    const struct rma_operation *operation = run->program->operation;
    const struct rma_state *state = run->state;
    const uint64_t bytes = vmb_size_product(item->size, state->transfer.slots);
    const int at_origin = operation->sends + operation->fetches + operation->compares;
    return vmb_size_sum(rma_window_bytes(state, bytes),
                        state->transfer.is_origin ? vmb_size_product(bytes, (uint64_t)at_origin)
                                                  : 0);
}

static void find_peers(const struct vmb_job *job, struct rma_transfer *transfer)
{
    MPI_Group everyone;
    MPI_Comm_group(job->comm, &everyone);
    if (transfer->is_origin)
        MPI_Group_incl(everyone, 1, &transfer->target, &transfer->peers);
    else
        MPI_Group_excl(everyone, 1, &transfer->rank, &transfer->peers);
    MPI_Group_free(&everyone);
}

static bool open_buffers(struct vmb_run *run)
{
    const struct rma_operation *operation = run->program->operation;
    struct rma_state *state = run->state;
    struct rma_transfer *transfer = &state->transfer;
    find_peers(&run->job, transfer);
    state->has_peers = true;

    uint64_t bytes = 0;
    for (size_t i = 0; i < run->cases.count; i++)
        bytes = vmb_max(bytes, run->cases.item[i].size * transfer->slots);
    const struct {
        struct vmb_buffer *buffer;
        bool is_needed;
    } wanted[] = {
        {&transfer->sent, transfer->is_origin && operation->sends},
        {&transfer->fetched, transfer->is_origin && operation->fetches},
        {&transfer->compare, transfer->is_origin && operation->compares},
        {&transfer->exposed, state->window_kind != RMA_ALLOCATE},
    };
    for (size_t i = 0; i < VMB_LENGTH(wanted); i++) {
        if (wanted[i].is_needed && !vmb_buffer_allocate(wanted[i].buffer, &run->workspace, bytes))
            return false;
    }
    return true;
}

static void close_buffers(struct vmb_run *run)
{
    struct rma_state *state = run->state;
    struct rma_transfer *transfer = &state->transfer;
    vmb_buffer_release(&transfer->sent);
    vmb_buffer_release(&transfer->fetched);
    vmb_buffer_release(&transfer->compare);
    vmb_buffer_release(&transfer->exposed);
    if (state->has_peers)
        MPI_Group_free(&transfer->peers);
}

const struct vmb_engine rma_engine = {
    .options = rma_options,
    .state_size = sizeof(struct rma_state),
    .sides = VMB_LAST_RANK_APART,
    .plan = plan,
    .configure = configure,
    .footprint = footprint,
    .open = open_buffers,
    .measure = rma_measure,
    .print_heading = rma_print_heading,
    .summarize = rma_summarize,
    .close = close_buffers,
};
