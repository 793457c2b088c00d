/* The calls on one link, and their checks. */
#include "all_pairs.h"

#include "base/heap.h"
#include "check/region.h"
#include "failure/handlers.h"

#include <stdlib.h>

enum tag {
    DATA_TAG,
    REPLY_TAG
};

const char *const pairs_calls[] = {"MPI_Isend/MPI_Irecv", "MPI_Put", "MPI_Get", "MPI_Accumulate"};

static void exchange(const struct pairs_instance *pairs, int slots)
{
    const uint64_t size = pairs->context->item->size;
    MPI_Comm comm = pairs->context->comm->tested;
    char reply = 0;
    for (int slot = 0; slot < slots; slot++) {
        unsigned char *data = pairs->buffer->mpi + (uint64_t)slot * size;
        if (pairs->is_source)
            MPI_Isend(data, (int)size, MPI_BYTE, pairs->own.to, DATA_TAG, comm,
                      &pairs->request[slot]);
        else
            MPI_Irecv(data, (int)size, MPI_BYTE, pairs->own.from, DATA_TAG, comm,
                      &pairs->request[slot]);
    }
    MPI_Waitall(slots, pairs->request, pairs->status);
    if (pairs->is_source) {
        MPI_Recv(&reply, 1, MPI_BYTE, pairs->own.to, REPLY_TAG, comm, MPI_STATUS_IGNORE);
    } else {
        vmb_stage_in(pairs->buffer, 0, (uint64_t)slots * size);
        MPI_Send(&reply, 1, MPI_BYTE, pairs->own.from, REPLY_TAG, comm);
    }
}

static void access_window(const struct pairs_instance *pairs, int slots)
{
    const struct vmb_case *item = pairs->context->item;
    const int count = (int)item->count, target = pairs->is_source ? pairs->own.to : pairs->own.from;
    for (int slot = 0; slot < slots; slot++) {
        const MPI_Aint at = (MPI_Aint)((uint64_t)slot * item->size);
        unsigned char *data = pairs->buffer->mpi + at;
        if (pairs->shared->via == PAIRS_PUT)
            MPI_Put(data, count, MPI_BYTE, target, at, count, MPI_BYTE, pairs->window);
        else if (pairs->shared->via == PAIRS_GET)
            MPI_Get(data, count, MPI_BYTE, target, at, count, MPI_BYTE, pairs->window);
        else
            MPI_Accumulate(data, count, MPI_UNSIGNED, target, at, count, MPI_UNSIGNED, MPI_SUM,
                           pairs->window);
    }
    MPI_Win_flush(target, pairs->window);
    if (pairs->is_sink)
        vmb_stage_in(pairs->buffer, 0, (uint64_t)slots * item->size);
}

static void transfer(const struct pairs_instance *pairs, int slots, uint64_t iterations)
{
    const bool sends = pairs->shared->via == PAIRS_SEND;
    if (!pairs_is_origin(pairs) && !(sends && pairs->is_sink))
        return;
    for (; iterations > 0; iterations--) {
        if (pairs->is_source)
            vmb_stage_out(pairs->buffer, 0, (uint64_t)slots * pairs->context->item->size);
        (sends ? exchange : access_window)(pairs, slots);
    }
}

static void run_single(void *self, uint64_t iterations)
{
    transfer(self, 1, iterations);
}

static void run_window(void *self, uint64_t iterations)
{
    const struct pairs_instance *pairs = self;
    transfer(pairs, pairs->slots, iterations);
}

static struct vmb_pattern data_of(const struct pairs_instance *pairs)
{
    return vmb_copy_pattern(pairs->context->item->type, pairs->round, pairs->own.from,
                            pairs->own.to);
}

/* A sum onto zeros gives the data, whatever its bits. */
static void prepare(void *self, struct vmb_round round)
{
    struct pairs_instance *pairs = self;
    const struct vmb_type *type = pairs->context->item->type;
    pairs->round = round;
    if (!pairs->is_source && !pairs->is_sink)
        return;
    const struct vmb_pattern contents = pairs->is_source ? data_of(pairs)
                                        : pairs->shared->via == PAIRS_ACCUMULATE
                                            ? vmb_constant_pattern(type, round, 0)
                                            : vmb_poison_for(data_of(pairs));
    vmb_fill(vmb_whole(pairs->buffer, type), &contents);
    vmb_stage_out(pairs->buffer, 0, pairs->buffer->bytes);
    if (pairs->window != MPI_WIN_NULL)
        MPI_Win_sync(pairs->window);
}

/* A target learns by the barrier that its origin has flushed. */
static void complete(void *self, struct vmb_span span)
{
    const struct pairs_instance *pairs = self;
    (void)span;
    if (pairs->window == MPI_WIN_NULL)
        return;
    vmb_comm_barrier(pairs->context->comm);
    MPI_Win_sync(pairs->window);
    if (pairs->is_sink)
        vmb_stage_in(pairs->buffer, 0, pairs->buffer->bytes);
}

static void verify(void *self)
{
    const struct pairs_instance *pairs = self;
    struct vmb_verdict *verdict = pairs->context->verdict;
    if ((!pairs->is_source && !pairs->is_sink) || verdict->outcome == VMB_FAILED)
        return;
    const struct vmb_pattern data = data_of(pairs);
    char what[64];
    snprintf(what, sizeof what,
             pairs->is_sink ? "data from rank %d" : "buffer that was sent to rank %d",
             pairs->is_sink ? pairs->own.from : pairs->own.to);
    verdict->checked_calls += pairs_is_origin(pairs) ? (uint64_t)pairs->slots : 0;
    if (!vmb_check(vmb_whole(pairs->buffer, data.type), &data, what, verdict) ||
        !vmb_check_guards(pairs->buffer, what, verdict))
        verdict->mismatch.round = pairs->round.number;
}

static uint64_t half_of_the_rounds(void *self, const struct vmb_passes *earlier)
{
    const uint64_t rounds = ((const struct pairs_instance *)self)->shared->checked_rounds;
    return vmb_last_timing(earlier)->iterations > 0 ? (rounds + 1) / 2 : rounds / 2;
}

const struct vmb_pass pairs_latency_pass = {
    .clock = VMB_TIME_BATCHES, .prepare = prepare, .run = run_single};
const struct vmb_pass pairs_bandwidth_pass = {.clock = VMB_TIME_BATCHES, .run = run_window};

void pairs_open_traffic(struct pairs_instance *pairs, struct vmb_instance *instance)
{
    static const struct vmb_pass checked = {.enter = half_of_the_rounds,
                                            .prepare = prepare,
                                            .run = run_window,
                                            .complete = complete,
                                            .verify = verify};
    vmb_add_pass(instance, &checked);
    vmb_add_pass(instance, &pairs_latency_pass);
    vmb_add_pass(instance, &pairs_bandwidth_pass);
    vmb_add_pass(instance, &checked);
    pairs->request = vmb_allocate((size_t)pairs->slots, sizeof *pairs->request);
    pairs->status = vmb_allocate((size_t)pairs->slots, sizeof *pairs->status);
    pairs->window = MPI_WIN_NULL;
    if (pairs->shared->via == PAIRS_SEND)
        return;
    MPI_Win_create(pairs->buffer->mpi, (MPI_Aint)pairs->buffer->bytes, 1, MPI_INFO_NULL,
                   pairs->context->comm->tested, &pairs->window);
    vmb_catch_window_errors(pairs->window);
    MPI_Win_lock_all(0, pairs->window);
}

void pairs_close_traffic(struct pairs_instance *pairs)
{
    free(pairs->request);
    free(pairs->status);
    if (pairs->window == MPI_WIN_NULL)
        return;
    MPI_Win_unlock_all(pairs->window);
    MPI_Win_free(&pairs->window);
}
