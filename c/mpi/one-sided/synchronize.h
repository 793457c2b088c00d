/* One iteration under each synchronization. It is inline so that each operation's loop calls MPI
 * directly: an indirect call would show beside an 8-byte put in shared memory. */
#pragma once

#include "rma.h"

#define RMA_INLINE static inline __attribute__((always_inline, unused))

/* Calls `function`, or its _c form for a large count. `arguments` is a macro that takes the type of
 * a count, and the rest is the window and any request. All of these use `t` and `slot`. */
#ifdef HAVE_MPI_PUT_C
#define RMA_CALL(function, arguments, ...)                                                         \
    (t->is_large ? function##_c(arguments(MPI_Count), __VA_ARGS__)                                 \
                 : function(arguments(int), __VA_ARGS__))
#else
#define RMA_CALL(function, arguments, ...) function(arguments(int), __VA_ARGS__)
#endif
#define RMA_ORIGIN(buffer, integer) slot->buffer, (integer)t->at_origin.count, t->at_origin.datatype
#define RMA_TARGET(integer)                                                                        \
    t->target, slot->displacement, (integer)t->at_target.count, t->at_target.datatype

void rma_stage_before(const struct rma_transfer *transfer);
void rma_stage_after(const struct rma_transfer *transfer);
/* Around iterations: the lock that flush and flush_local work under. */
void rma_open_access(const struct rma_transfer *transfer);
void rma_close_access(const struct rma_transfer *transfer);

static inline bool rma_is_passive(enum rma_sync sync)
{
    return sync != RMA_FENCE && sync != RMA_PSCW;
}

static inline bool rma_flushes(enum rma_sync sync)
{
    return sync == RMA_FLUSH || sync == RMA_FLUSH_LOCAL;
}

RMA_INLINE void rma_issue_all(const struct rma_transfer *t, rma_issue *issue, uint64_t slots)
{
    for (uint64_t slot = 0; slot < slots; slot++)
        issue(t, &t->slot[slot]);
}

RMA_INLINE void rma_fence_step(const struct rma_transfer *t, rma_issue *issue, uint64_t slots)
{
    const bool answers = t->traffic == RMA_PING_PONG && t->rank == 1;
    MPI_Win_fence(0, t->window);
    if (t->is_origin && !answers)
        rma_issue_all(t, issue, slots);
    MPI_Win_fence(0, t->window);
    if (answers)
        rma_issue_all(t, issue, slots);
    if (t->traffic == RMA_PING_PONG)
        MPI_Win_fence(0, t->window);
}

RMA_INLINE void rma_pscw_step(const struct rma_transfer *t, rma_issue *issue, uint64_t slots)
{
    const bool posts_last = t->traffic == RMA_PING_PONG && t->rank == 0;
    const bool waits_last = posts_last || t->traffic == RMA_BOTH_WAYS;
    if (t->is_target && !posts_last)
        MPI_Win_post(t->peers, 0, t->window);
    if (t->is_target && !waits_last)
        MPI_Win_wait(t->window);
    if (t->is_origin) {
        MPI_Win_start(t->peers, 0, t->window);
        rma_issue_all(t, issue, slots);
        MPI_Win_complete(t->window);
    }
    if (posts_last)
        MPI_Win_post(t->peers, 0, t->window);
    if (waits_last)
        MPI_Win_wait(t->window);
}

RMA_INLINE void rma_step(const struct rma_transfer *t, rma_issue *issue, enum rma_sync sync,
                         uint64_t slots)
{
    switch (sync) {
    case RMA_FLUSH:
        rma_issue_all(t, issue, slots);
        MPI_Win_flush(t->target, t->window);
        break;
    case RMA_FLUSH_LOCAL:
        rma_issue_all(t, issue, slots);
        MPI_Win_flush_local(t->target, t->window);
        break;
    case RMA_LOCK:
        MPI_Win_lock(t->lock_type, t->target, 0, t->window);
        rma_issue_all(t, issue, slots);
        MPI_Win_unlock(t->target, t->window);
        break;
    case RMA_LOCK_ALL:
        MPI_Win_lock_all(0, t->window);
        rma_issue_all(t, issue, slots);
        MPI_Win_unlock_all(t->window);
        break;
    case RMA_FENCE:
        rma_fence_step(t, issue, slots);
        break;
    case RMA_PSCW:
        rma_pscw_step(t, issue, slots);
        break;
    }
}

RMA_INLINE void rma_iterate(const struct rma_transfer *t, uint64_t iterations, rma_issue *issue)
{
    if (!t->is_origin && rma_is_passive(t->sync))
        return;
    for (; iterations > 0; iterations--) {
        if (t->is_staged)
            rma_stage_before(t);
        rma_step(t, issue, t->sync, t->slots);
        if (t->is_staged)
            rma_stage_after(t);
    }
}

/* On copies, which no MPI call can change, so that the compiler reads the arguments only once. */
RMA_INLINE void rma_iterate_bare(struct rma_transfer t, uint64_t iterations, rma_issue *issue,
                                 enum rma_sync sync)
{
    struct rma_slot slot = *t.slot;
    t.slot = &slot;
    for (; iterations > 0; iterations--)
        rma_step(&t, issue, sync, 1);
}

/* For an `issue` that only passes its arguments to MPI. The two shortest iterations then get loops
 * with nothing else in them. */
RMA_INLINE void rma_iterate_call(const struct rma_transfer *t, uint64_t iterations,
                                 rma_issue *issue)
{
    const bool is_bare = t->is_origin && t->slots == 1 && !t->is_staged;
    if (is_bare && t->sync == RMA_FLUSH)
        rma_iterate_bare(*t, iterations, issue, RMA_FLUSH);
    else if (is_bare && t->sync == RMA_FLUSH_LOCAL)
        rma_iterate_bare(*t, iterations, issue, RMA_FLUSH_LOCAL);
    else
        rma_iterate(t, iterations, issue);
}
