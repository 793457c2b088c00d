/* osu_lock_latency: all ranks contend for the lock on a counter. Nothing else protects it. */
#include "counter.h"

#define LOOKS 8 /* more round trips than another rank needs to get half way through an update */

static void lock(const struct rma_counter *counter, int type)
{
    MPI_Win_lock(type, counter->target, 0, counter->arena.window);
}

static void get(const struct rma_counter *counter, enum rma_kept which)
{
    const struct rma_arena *arena = &counter->arena;
    MPI_Get(rma_kept(counter, which), 1, arena->datatype, counter->target, counter->at, 1,
            arena->datatype, arena->window);
}

/* With a step of 2 the counter passes through a value that no other rank may see. */
static void update(struct rma_counter *counter)
{
    const struct rma_arena *arena = &counter->arena;
    lock(counter, MPI_LOCK_EXCLUSIVE);
    get(counter, RMA_TICKET);
    for (int step = 1; step <= counter->way->step; step++) {
        MPI_Win_flush(counter->target, arena->window);
        for (int i = 0; counter->lingers && i < 2 * step - 1; i++) /* longest when half done */
            rma_linger(arena);
        const uint64_t next = (uint64_t)rma_kept_value(counter, RMA_TICKET) + (uint64_t)step;
        MPI_Put(rma_operand(counter, 0, (int64_t)next), 1, arena->datatype, counter->target,
                counter->at, 1, arena->datatype, arena->window);
    }
    MPI_Win_unlock(counter->target, arena->window);
}

static void read_shared(struct rma_counter *counter)
{
    lock(counter, MPI_LOCK_SHARED);
    get(counter, RMA_READING);
    MPI_Win_unlock(counter->target, counter->arena.window);
}

/* One look would find an update half done only by luck. */
static void watch_shared(struct rma_counter *counter)
{
    const struct rma_arena *arena = &counter->arena;
    int64_t first = 0;
    rma_linger(arena); /* so that the next update has its lock first */
    lock(counter, MPI_LOCK_SHARED);
    for (int look = 0; look < LOOKS; look++) {
        get(counter, RMA_READING);
        MPI_Win_flush(counter->target, arena->window);
        const int64_t value = rma_kept_value(counter, RMA_READING);
        first = look == 0 ? value : first;
        vmb_check_number(arena->context->verdict, "the counter under one shared lock", first,
                         value);
        rma_linger(arena);
    }
    MPI_Win_unlock(counter->target, arena->window);
}

static void update_and_read(struct rma_counter *counter)
{
    update(counter);
    (counter->lingers ? watch_shared : read_shared)(counter);
}

static const char *const keywords[] = {"exclusive", "shared", "mixed", NULL};
static const struct vmb_dimension dimension = {
    .field = "lock", .option = "locks", .keywords = keywords};
static const struct rma_counter_ways ways = {
    &dimension, "Lock",
    (const struct rma_counter_way[]){{"MPI_Win_lock", update, .step = 1},
                                     {"MPI_Win_lock", read_shared, .reads = true},
                                     {"MPI_Win_lock", update_and_read, 2, .reads = true}}};

static bool read_locks(const char *text, void *field, struct vmb_error *error)
{
    return rma_read_list(text, keywords, field, error);
}

static const struct vmb_option options[] = {
    RMA_KINDS_OPTION("allocate"),
    {0, "locks", VMB_REQUIRED, "LIST", "all", read_locks, offsetof(struct rma_choices, ways),
     VMB_NEUTRAL, .help = "A list of exclusive, shared and mixed (the two in turn), or all."},
    {0},
};

static const struct vmb_family family = RMA_COUNTER_FAMILY(options, &dimension);

const struct vmb_program osu_lock_latency = {.name = "osu_lock_latency",
                                             .title = "OSU MPI_Win_lock@ Latency Test",
                                             .call = "MPI_Win_lock",
                                             .operation = "lock",
                                             .family = &family,
                                             .definition = &ways,
                                             RMA_COUNTER_PROGRAM};
