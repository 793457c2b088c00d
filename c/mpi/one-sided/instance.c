/* One case: who aims at whom, a new window, and the passes on it. */
#include "base/activity.h"
#include "base/heap.h"
#include "base/sizes.h"
#include "geometry.h"
#include "margins.h"
#include "messages.h"
#include "mpi/handles.h"
#include "ordering.h"
#include "passes.h"
#include "requests.h"
#include "synchronize.h"
#include "window.h"

#include <stdlib.h>

static uint64_t slots_of(const struct vmb_context *context)
{
    const struct vmb_settings *settings = context->settings;
    if (settings->uses.in_flight)
        return settings->uses.in_flight;
    return context->program->features & VMB_HAS_WINDOW ? settings->window_size : 1;
}

/* Everything but memory and MPI objects. */
static struct rma_instance outline(const struct rma_settings *settings,
                                   const struct vmb_context *context)
{
    const struct rma_operation *operation = context->program->definition;
    const unsigned features = context->program->features;
    const int rank = context->comm->rank, last = context->comm->ranks - 1;
    const enum rma_sync sync = (enum rma_sync)vmb_case_get(context->item, &rma_sync_dimension);
    const struct vmb_uses *uses = &context->settings->uses;
    const uint64_t threads = vmb_max(1, uses->threads), slots = slots_of(context);
    /* All groups share one figure, so the largest decides what is timed. */
    const int most_ranks = context->groups->sizes.largest;
    const enum rma_traffic traffic =
        rma_traffic_of(features, sync, rma_origins_of(context->program, uses, most_ranks));
    /* Exclusive locks would make contending origins take turns, and so prove nothing. */
    const bool is_exclusive = most_ranks == 2 && (operation->exclusive_syncs & 1U << sync);
    return (struct rma_instance){
        .context = context,
        .operation = operation,
        .settings = settings,
        .call = settings->requests ? operation->request_call : context->program->call,
        .issue = settings->requests ? rma_issue_with_request : operation->issue,
        .iterate = settings->requests ? rma_iterate_with_requests : operation->iterate,
        .threads = (int)threads,
        .origins = rma_origins_of(context->program, uses, last + 1),
        .places = features & RMA_CONTENDS ? slots : slots * threads,
        .window_kind = (enum rma_window_kind)vmb_case_get(context->item, &rma_window_dimension),
        .transfer = {
            .window = MPI_WIN_NULL,
            .sync = sync,
            .traffic = traffic,
            .lock_type = is_exclusive ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED,
            .rank = rank,
            .target = rank == last ? 0 : last,
            .is_origin = rank != last || traffic != RMA_ONE_WAY,
            .is_target = rank == last || traffic != RMA_ONE_WAY,
            .is_staged = context->workspace->placement.staged,
            .target_is_read = !operation->sends,
            .slots = slots,
            .op = vmb_mpi_op(context->item->op),
        }};
}

const struct vmb_skip *rma_skip(const void *self, const struct vmb_context *context)
{
    const struct rma_instance rma = outline(self, context);
    const struct vmb_skip *skip =
        vmb_message_skip(&context->settings->derived, context->item->count);
    return skip ? skip : rma_misfit(&rma);
}

struct vmb_needs rma_needs(const void *self, const struct vmb_context *context)
{
    struct rma_instance rma = outline(self, context);
    const struct rma_operation *operation = rma.operation;
    const uint64_t bytes = vmb_size_product(context->item->size, rma_message_count(&rma));
    rma.in_window.span = rma.transfer.at_target.span = context->item->size; /* at most */
    const struct rma_geometry window = rma_geometry_of(&rma, rma.transfer.rank);
    const uint64_t touched =
        window.is_sparse ? vmb_size_sum(window.messages, 3 * RMA_MARGIN_BYTES) : window.size;
    const bool is_origin = rma.transfer.is_origin;
    const bool is_buffer = !rma_library_allocates(rma.window_kind) && !window.is_sparse;
    const uint64_t ordered = is_origin && rma.settings->ordering ? RMA_ORDERED_CALLS : 0;
    const uint64_t for_slot = sizeof(struct rma_slot) + rma.settings->requests * sizeof(int);
    return (struct vmb_needs){
        .buffers = {[RMA_SENT] = {bytes, .copies = vmb_max(ordered, is_origin && operation->sends)},
                    [RMA_FETCHED] = {bytes,
                                     .copies = vmb_max(ordered, is_origin && operation->fetches)},
                    [RMA_COMPARE] = {bytes, .copies = is_origin && operation->compares},
                    [RMA_EXPOSED] = {touched, is_buffer, .is_received = true,
                                     .is_fixed = rma.window_kind != RMA_DYNAMIC}},
        .other_bytes = vmb_size_sum(is_buffer ? 0 : touched,
                                    vmb_size_product(rma_message_count(&rma), for_slot))};
}

static void find_peers(const struct vmb_comm *comm, struct rma_transfer *transfer)
{
    MPI_Group everyone;
    MPI_Comm_group(comm->tested, &everyone);
    if (transfer->is_origin)
        MPI_Group_incl(everyone, 1, &transfer->target, &transfer->peers);
    else
        MPI_Group_excl(everyone, 1, &transfer->rank, &transfer->peers);
    MPI_Group_free(&everyone);
}

static void assign_buffers(struct rma_instance *rma)
{
    struct rma_transfer *transfer = &rma->transfer;
    const uint64_t bytes = transfer->at_origin.span * rma_message_count(rma);
    transfer->sent = rma_use_buffer(rma, RMA_SENT, bytes);
    if (rma->operation->fetches) /* --ordering has such buffers in any program */
        transfer->fetched = rma_use_buffer(rma, RMA_FETCHED, bytes);
    transfer->compare = rma_use_buffer(rma, RMA_COMPARE, bytes);
    for (uint64_t slot = 0; slot < rma_message_count(rma); slot++) {
        transfer->slot[slot].sent = rma_address_of(rma, &transfer->sent, slot);
        transfer->slot[slot].fetched = rma_address_of(rma, &transfer->fetched, slot);
        transfer->slot[slot].compare = rma_address_of(rma, &transfer->compare, slot);
    }
}

static void release(void *self)
{
    rma_release_window(self);
}

static void take(void *self)
{
    assign_buffers(self);
    rma_retake_window(self);
}

static void report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    struct rma_instance *rma = self;
    const struct vmb_case *item = rma->context->item;
    const double ways = rma->transfer.traffic == RMA_ONE_WAY ? 1 : 2;
    if (!rma->context->verdict->mismatch.call[0])
        rma_blame(rma, VMB_PASSED, rma->call);
    result->timing = *vmb_timing_of(passes, &rma_timed_pass);
    result->payload = rma->transfer.at_origin.payload;
    result->operations_per_iteration = ways;
    result->is_bandwidth = rma->context->program->features & VMB_HAS_WINDOW;
    if (result->is_bandwidth)
        result->bytes_per_iteration = ways * (double)(result->payload * rma_message_count(rma)) *
                                      rma->context->groups->sizes.count;
    vmb_record_take(&result->fields, &rma->fields);
    if (rma->first_rounds > 0 && rma_reduces(item) && item->size > 0 &&
        result->payload == item->size)
        vmb_record_integer(
            &result->fields, "deciding_ranks",
            (int64_t)vmb_deciding_ranks(rma_reduction(item, rma->origins), rma->first_rounds));
}

static void destroy(void *self)
{
    struct rma_instance *rma = self;
    rma_free_window(rma);
    MPI_Group_free(&rma->transfer.peers);
    rma_close_messages(rma);
    rma_close_requests(rma);
    free(rma->transfer.slot);
}

static void add_fresh_passes(const struct rma_instance *rma, struct vmb_instance *instance)
{
    vmb_add_pass(instance, &rma_fresh_pass);
    if (rma->origins > 1 && rma->operation->fetches)
        vmb_add_pass(instance, &rma_alone_pass);
}

static void choose_passes(const struct rma_instance *rma, struct vmb_instance *instance)
{
    add_fresh_passes(rma, instance);
    vmb_add_pass(instance, &rma_timed_pass);
    add_fresh_passes(rma, instance);
    if (!rma_reduces(rma->context->item) && !rma->operation->compares)
        vmb_add_pass(instance, &rma_flat_pass);
    if (rma->origins > 1 && rma->operation->contention)
        vmb_add_pass(instance, rma->operation->contention);
    if (rma->settings->ordering)
        vmb_add_pass(instance, &rma_ordering_pass);
    if (rma->window_kind == RMA_SHARED)
        vmb_add_pass(instance, &rma_shared_loads_pass);
}

void rma_create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    struct rma_instance *rma = vmb_allocate(1, sizeof *rma);
    struct rma_transfer *transfer = &rma->transfer;
    const struct vmb_case *item = context->item;
    *rma = outline(self, context);
    *instance = (struct vmb_instance){.self = rma,
                                      .timing_ranks = context->comm->ranks - 1,
                                      .longest_batch = rma_longest_batch(item, rma->origins),
                                      .release = release,
                                      .take = take,
                                      .report = report,
                                      .destroy = destroy};
    choose_passes(rma, instance);
    rma_open_messages(rma);
    find_peers(context->comm, transfer);
    /* Maintainers disagree on how a pair's padding travels in a one-sided reduction. */
    if (vmb_type_is_padded_pair(item->type) && vmb_op_compares(item->op))
        vmb_activity_allow_refusal();
    transfer->slot = vmb_allocate(rma_message_count(rma), sizeof *transfer->slot);
    assign_buffers(rma);
    if (rma->settings->requests)
        rma_open_requests(rma);
    rma_create_window(rma);
}
