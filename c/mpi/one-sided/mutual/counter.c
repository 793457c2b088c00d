#include "counter.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <inttypes.h>
#include <stdlib.h>

#define BLOCKS 16 /* of one element. Those around the counter must stay as they are */
#define COUNTER_BLOCK 8
#define KEPT_BUFFER RMA_COMPARE /* the kind that an arena leaves free */
#define LINGERING_ITERATIONS 4

const struct vmb_option_value rma_counter_defaults[] = {
    {"type", "mpi_long"}, {"iterations", "10000"}, {0}};

bool rma_counts_with(const struct vmb_type *type)
{
    return vmb_op_accepts(VMB_OP_SUM, type) && vmb_op_accepts(VMB_OP_BAND, type) &&
           (type->size == sizeof(int32_t) || type->size == sizeof(int64_t));
}

static uint64_t width_of(const struct rma_counter *counter)
{
    return counter->arena.type->size;
}

static int64_t load(const struct rma_counter *counter, const struct vmb_buffer *buffer,
                    uint64_t index)
{
    int32_t narrow = 0;
    int64_t wide = 0;
    const uint64_t width = width_of(counter);
    vmb_buffer_read(buffer, (int64_t)(index * width), width,
                    width == sizeof wide ? (void *)&wide : &narrow);
    return width == sizeof wide ? wide : narrow;
}

static void store(const struct rma_counter *counter, const struct vmb_buffer *buffer,
                  uint64_t index, int64_t value)
{
    const int32_t narrow = (int32_t)value;
    const uint64_t width = width_of(counter);
    vmb_buffer_write(buffer, (int64_t)(index * width), width,
                     width == sizeof value ? (const void *)&value : &narrow);
}

static uint64_t index_of(uint64_t iteration, enum rma_kept which)
{
    return 2 * (iteration % RMA_COUNTER_SLOTS) + which;
}

void *rma_kept(const struct rma_counter *counter, enum rma_kept which)
{
    return counter->kept.mpi + index_of(counter->done, which) * width_of(counter);
}

int64_t rma_kept_value(const struct rma_counter *counter, enum rma_kept which)
{
    return load(counter, &counter->kept, index_of(counter->done, which));
}

void *rma_operand(const struct rma_counter *counter, int number, int64_t value)
{
    store(counter, &counter->arena.sent, (uint64_t)number, value);
    return rma_block(&counter->arena, RMA_SENT, (uint64_t)number);
}

static bool is_target(const struct rma_counter *counter)
{
    return counter->arena.context->comm->rank == counter->target;
}

/* The counter starts just below a carry into its upper half. */
static void prepare(void *self, struct vmb_round round)
{
    struct rma_counter *counter = self;
    struct rma_arena *arena = &counter->arena;
    const unsigned half = 4 * (unsigned)width_of(counter);
    const uint64_t upper = 1 + (vmb_pattern_key(round, 0, 0) & vmb_low_bits(half - 4));
    const struct vmb_pattern poison = vmb_constant_pattern(arena->type, round, UINT64_MAX);
    arena->round = round;
    counter->start = counter->guess = (int64_t)(upper << half) - 2;
    counter->done = 0;
    rma_renew_origin(arena);
    rma_operand(counter, 0, 1);
    vmb_fill(vmb_whole(&counter->kept, arena->type), &poison);
    rma_lock_own(arena);
    rma_renew_window(arena);
    if (is_target(counter))
        store(counter, &arena->exposed, COUNTER_BLOCK, counter->start);
    rma_unlock_own(arena);
    vmb_activity_call(counter->way->call);
}

static void begin(void *self)
{
    const struct rma_counter *counter = self;
    if (counter->way->locks_all)
        MPI_Win_lock_all(0, counter->arena.window);
}

static void end(void *self)
{
    const struct rma_counter *counter = self;
    if (counter->way->locks_all)
        MPI_Win_unlock_all(counter->arena.window);
}

static void run(void *self, uint64_t iterations)
{
    struct rma_counter *counter = self;
    const uint64_t width = width_of(counter);
    for (; iterations > 0; iterations--, counter->done++) {
        counter->way->iteration(counter);
        vmb_stage_in(&counter->kept, index_of(counter->done, RMA_TICKET) * width, 2 * width);
    }
}

static uint64_t updates_of_all(const struct rma_counter *counter)
{
    return counter->way->step ? counter->done * (uint64_t)counter->arena.context->comm->ranks : 0;
}

/* The updates that lead to this value, or UINT64_MAX if no whole number of them does. */
static uint64_t updates_before(const struct rma_counter *counter, int64_t value)
{
    const uint64_t step = vmb_max(1, (uint64_t)counter->way->step);
    const uint64_t distance = (uint64_t)value - (uint64_t)counter->start;
    return distance % step == 0 ? distance / step : UINT64_MAX;
}

static void reject(const struct rma_counter *counter, int64_t value, const char *why)
{
    struct vmb_mismatch *mismatch = vmb_verdict_note(counter->arena.context->verdict, VMB_FAILED,
                                                     "the counter, which started at %" PRId64
                                                     ", was fetched as %" PRId64 ", %s",
                                                     counter->start, value, why);
    if (mismatch)
        mismatch->is_fetched = true;
}

/* A rank's own values never go back, and each lies between two updates. */
static void check_own(const struct rma_counter *counter, int64_t *tickets)
{
    const uint64_t total = updates_of_all(counter);
    uint64_t fewest = 0;
    for (uint64_t i = 0; i < counter->done; i++) {
        for (enum rma_kept which = RMA_TICKET; which <= RMA_READING; which++) {
            const bool is_ticket = which == RMA_TICKET;
            if (is_ticket ? counter->way->step == 0 : !counter->way->reads)
                continue;
            const int64_t value = load(counter, &counter->kept, index_of(i, which));
            const uint64_t updates = updates_before(counter, value);
            if (updates > total - is_ticket)
                reject(counter, value, "which it never is between two updates");
            else if (updates < fewest)
                reject(counter, value, "which this rank had already seen it pass");
            fewest = updates + is_ticket;
            if (is_ticket)
                tickets[i] = value;
        }
    }
}

/* Collective. As many tickets as values, and none twice: so none is missing. */
static void check_tickets(const struct rma_counter *counter, int64_t *tickets)
{
    const struct vmb_comm *comm = counter->arena.context->comm;
    const uint64_t total = updates_of_all(counter);
    const int count = total ? (int)counter->done : 0;
    if (!is_target(counter)) {
        PMPI_Send(tickets, count, MPI_INT64_T, counter->target, 0, comm->harness);
        return;
    }
    bool *is_drawn = vmb_allocate(total + 1, sizeof *is_drawn);
    for (int rank = counter->target; rank >= 0; rank--) {
        if (rank != counter->target)
            PMPI_Recv(tickets, count, MPI_INT64_T, rank, 0, comm->harness, MPI_STATUS_IGNORE);
        for (int i = 0; i < count; i++) {
            const uint64_t number = updates_before(counter, tickets[i]);
            if (number < total && is_drawn[number])
                reject(counter, tickets[i], "by two updates");
            is_drawn[vmb_min(number, total)] = true;
        }
    }
    free(is_drawn);
}

static void verify(void *self)
{
    const struct rma_counter *counter = self;
    const struct rma_arena *arena = &counter->arena;
    struct vmb_verdict *verdict = arena->context->verdict;
    int64_t *tickets = vmb_allocate(counter->done, sizeof *tickets);
    check_own(counter, tickets);
    vmb_comm_barrier(arena->context->comm);
    check_tickets(counter, tickets);
    free(tickets);
    rma_lock_own(arena);
    for (uint64_t block = 0; block < BLOCKS; block++) {
        if (block == COUNTER_BLOCK && is_target(counter))
            vmb_check_number(verdict, "the counter after all updates",
                             counter->start + counter->way->step * (int64_t)updates_of_all(counter),
                             load(counter, &arena->exposed, block));
        else
            rma_expect_unchanged(arena, RMA_EXPOSED, block, "window beside the counter");
    }
    rma_unlock_own(arena);
    vmb_check_guards(&counter->kept, "result buffer", verdict);
    rma_check_guards(arena);
    vmb_verdict_pass(verdict, counter->done * width_of(counter));
    verdict->checked_calls += counter->done;
    if (verdict->outcome == VMB_FAILED)
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, "%s", counter->way->call);
}

/* A short timed loop might never have two ranks in an update at once. */
static void run_lingering(void *self, uint64_t iterations)
{
    struct rma_counter *counter = self;
    counter->lingers = true;
    begin(self);
    for (uint64_t i = 0; i < iterations * LINGERING_ITERATIONS; i++) {
        vmb_comm_barrier(counter->arena.context->comm); /* a rank can lose its core for them all */
        run(self, 1);
    }
    end(self);
    counter->lingers = false;
}

static const struct vmb_pass timed_pass = {VMB_TIME_BATCHES, .prepare = prepare, .run = run,
                                           .verify = verify, .begin = begin,     .end = end};
static const struct vmb_pass lingering_pass = {
    .prepare = prepare, .run = run_lingering, .verify = verify};

static void report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    const struct rma_counter *counter = self;
    result->timing = *vmb_timing_of(passes, &timed_pass);
    result->operations_per_iteration = (counter->way->step > 0) + counter->way->reads;
}

static void destroy(void *self)
{
    rma_arena_close(&((struct rma_counter *)self)->arena);
}

bool rma_plan_counter(void *self, struct vmb_plan *plan, struct vmb_error *error)
{
    const struct rma_counter_ways *ways = plan->program->definition;
    if (!rma_plan_kinds(self, plan, error))
        return false;
    rma_repeat_cases(plan, ways->dimension, ((struct rma_choices *)self)->ways, ways->title,
                     ways->dimension->keywords);
    return true;
}

static uint64_t kept_bytes(const struct vmb_context *context)
{
    return context->item->size * 2 * RMA_COUNTER_SLOTS;
}

struct vmb_needs rma_counter_needs(const void *self, const struct vmb_context *context)
{
    struct vmb_needs needs = rma_arena_needs(context, (struct rma_layout){.blocks = BLOCKS});
    (void)self;
    needs.buffers[KEPT_BUFFER] = (struct vmb_buffer_need){kept_bytes(context), .copies = 1};
    return needs;
}

void rma_create_counter(void *self, const struct vmb_context *context,
                        struct vmb_instance *instance)
{
    const struct rma_counter_ways *ways = context->program->definition;
    struct rma_counter *counter = vmb_allocate(1, sizeof *counter);
    (void)self;
    *counter = (struct rma_counter){
        .arena = rma_arena_of(context, (struct rma_layout){.blocks = BLOCKS}, 0),
        .way = &ways->way[vmb_case_get(context->item, ways->dimension)],
        .target = context->comm->ranks - 1,
        .kept = *context->buffers[KEPT_BUFFER]};
    vmb_buffer_use(&counter->kept, kept_bytes(context));
    rma_arena_open(&counter->arena, (struct vmb_round){0});
    counter->at = rma_displacement(&counter->arena, counter->target, COUNTER_BLOCK);
    *instance = (struct vmb_instance){
        .self = counter, .longest_batch = RMA_COUNTER_SLOTS, .report = report, .destroy = destroy};
    vmb_add_pass(instance, &timed_pass);
    vmb_add_pass(instance, &lingering_pass);
}
