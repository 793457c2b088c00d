/* Faults in one-sided calls.
 *
 *   corrupt, stale    a wrong bit in the data sent; the previous call's data
 *   drop, repeat      the call is made never; twice
 *   misplace          one element further into the window
 *   overrun, underrun also changes the window's byte after the data; before it
 *   extra             or the byte `amount` into it, such as one in a hole
 *   narrow            the displacement keeps only 31 bits
 *   skip-empty        an origin whose own window has size 0 makes no call
 *   origin-type       the origin's datatype and count describe the target too
 *   no-lower-bound    data is sent as if its type's lower bound were 0
 *   one-for-none      a call with no data changes one byte
 *   late              a put takes effect only at MPI_Win_unlock
 *   clobber           a wrong bit in the origin buffer, once the call has completed
 *   corrupt-fetched, stale-fetched, overrun-fetched   the same harms to the result buffer
 *   always-swap       the compare value is ignored
 *   ignore-bit        so is its bit `amount`
 *   false-win         a compare-and-swap reports a match, whatever happened
 *   refuse,call=MPI_Win_lock   fails on a window over memory that is not from MPI_Alloc_mem
 *   refuse-all,call=MPI_Win_lock   fails on any window */
#include "one_sided.h"

#include "operands.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct snapshot {
    void *bytes;
    size_t size;
};

/* Results can be harmed only once a later call has completed them. */
static struct {
    struct call harmed, late, last;
    struct fault fault;
    bool has_late;
    struct snapshot last_sent, last_fetched;
} history;

static void remember(struct snapshot *snapshot, const void *bytes, size_t size)
{
    free(snapshot->bytes);
    *snapshot = (struct snapshot){malloc(size), size};
    if (!snapshot->bytes)
        abort();
    memcpy(snapshot->bytes, bytes, size);
}

int rma_issue(const struct call *c)
{
    switch (c->which) {
    case PUT:
        return PMPI_Put(c->sent, c->count, c->type, c->target, c->displacement, c->target_count,
                        c->target_type, c->window);
    case GET:
        return PMPI_Get(c->fetched, c->count, c->type, c->target, c->displacement, c->target_count,
                        c->target_type, c->window);
    case ACCUMULATE:
        return PMPI_Accumulate(c->sent, c->count, c->type, c->target, c->displacement,
                               c->target_count, c->target_type, c->op, c->window);
    case GET_ACCUMULATE:
        return PMPI_Get_accumulate(c->sent, c->count, c->type, c->fetched, c->count, c->type,
                                   c->target, c->displacement, c->target_count, c->target_type,
                                   c->op, c->window);
    case FETCH_AND_OP:
        return PMPI_Fetch_and_op(c->sent, c->fetched, c->type, c->target, c->displacement, c->op,
                                 c->window);
    default:
        return PMPI_Compare_and_swap(c->sent, c->compare, c->fetched, c->type, c->target,
                                     c->displacement, c->window);
    }
}

static void put_extra_byte(const struct call *call, MPI_Aint offset)
{
    static const unsigned char zero = 0;
    PMPI_Put(&zero, 1, MPI_BYTE, call->target, call->displacement + offset, 1, MPI_BYTE,
             call->window);
}

/* The compare value, with that bit as it is at the target. For passive targets. */
static const void *compare_without_bit(const struct call *call, long bit)
{
    unsigned char *compare = fault_copy(call->compare, fault_extent(1, call->type)), old[8];
    PMPI_Get(old, 1, call->type, call->target, call->displacement, 1, call->type, call->window);
    PMPI_Win_flush(call->target, call->window);
    compare[bit / 8] ^= (compare[bit / 8] ^ old[bit / 8]) & 1U << bit % 8;
    return compare;
}

static bool is_empty(MPI_Win window)
{
    MPI_Aint *size = NULL;
    int is_set = 0;
    PMPI_Win_get_attr(window, MPI_WIN_SIZE, (void *)&size, &is_set);
    return *size == 0;
}

static MPI_Aint lower_bound_of(MPI_Datatype type)
{
    MPI_Aint lower_bound = 0, extent = 0;
    PMPI_Type_get_extent(type, &lower_bound, &extent);
    return lower_bound;
}

static bool has_no_data(const struct call *call)
{
    int size = 0;
    PMPI_Type_size(call->type, &size);
    return call->count == 0 || size == 0;
}

static int misbehave(const char *name, struct call call)
{
    const struct fault fault = fault_begin(name);
    const size_t bytes = fault_extent(call.count, call.type);
    const void *sent = call.sent;
    history.last = call;
    if (fault.kind[0]) {
        history.harmed = call;
        history.fault = fault;
    }
    if (fault_is(fault, "corrupt")) {
        void *copy = fault_copy(sent, bytes);
        fault_flip_bit(fault, copy, bytes);
        call.sent = copy;
    } else if (fault_is(fault, "stale") && history.last_sent.size == bytes) {
        call.sent = fault_copy(history.last_sent.bytes, bytes);
    } else if (fault_is(fault, "misplace")) {
        call.displacement += (MPI_Aint)fault_extent(1, call.type);
    } else if (fault_is(fault, "narrow")) {
        call.displacement &= INT_MAX;
    } else if (fault_is(fault, "origin-type")) {
        call.target_count = call.count;
        call.target_type = call.type;
    } else if (fault_is(fault, "no-lower-bound")) {
        call.sent = (const char *)sent - lower_bound_of(call.type);
    } else if (fault_is(fault, "one-for-none") && has_no_data(&call)) {
        put_extra_byte(&call, 0);
    } else if (fault_is(fault, "overrun") || fault_is(fault, "underrun")) {
        put_extra_byte(&call, fault_is(fault, "overrun") ? (MPI_Aint)bytes : -1);
    } else if (fault_is(fault, "extra")) {
        put_extra_byte(&call, fault.amount);
    } else if (fault_is(fault, "repeat")) {
        rma_issue(&call);
    } else if (fault_is(fault, "always-swap")) {
        call.which = FETCH_AND_OP;
        call.op = MPI_REPLACE;
    } else if (fault_is(fault, "ignore-bit")) {
        call.compare = compare_without_bit(&call, fault.amount);
    } else if (fault.kind[0] && call.which == PUT) {
        fault_harm_copy(&call.sent, call.count, call.type);
    } else if (fault.kind[0] && call.which == ACCUMULATE) {
        fault_harm_operand(&call.sent, call.count, call.type, &call.op, call.target);
    }
    if (sent && fault_planned("stale"))
        remember(&history.last_sent, sent, bytes);
    if (fault_is(fault, "late")) {
        history.late = call;
        history.has_late = true;
    }
    const bool is_withheld = fault_is(fault, "drop") || fault_is(fault, "late") ||
                             (fault_is(fault, "skip-empty") && is_empty(call.window)) ||
                             rma_hold(fault, &call);
    return fault_end(fault, is_withheld ? MPI_SUCCESS : rma_issue(&call));
}

static int completed(int code)
{
    const struct call *call = &history.harmed;
    const struct fault fault = history.fault;
    if (fault.kind) {
        const size_t bytes = fault_extent(call->count, call->type);
        if (fault_is(fault, "clobber"))
            fault_flip_bit(fault, (void *)call->sent, bytes);
        else if (fault_is(fault, "corrupt-fetched"))
            fault_flip_bit(fault, call->fetched, bytes);
        else if (fault_is(fault, "overrun-fetched"))
            ((char *)call->fetched)[bytes] = 0;
        else if (fault_is(fault, "stale-fetched") && history.last_fetched.size == bytes)
            memcpy(call->fetched, history.last_fetched.bytes, bytes);
        else if (fault_is(fault, "false-win"))
            memcpy(call->fetched, call->compare, bytes);
    }
    if (history.last.fetched && fault_planned("stale-fetched"))
        remember(&history.last_fetched, history.last.fetched,
                 fault_extent(history.last.count, history.last.type));
    history.last.fetched = NULL;
    history.fault.kind = NULL;
    return code;
}

/* NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name):
 * VMB gives the same count and type for both origin buffers, and each mpi.h has its own names. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

int MPI_Put(const void *sent, int count, MPI_Datatype type, int target, MPI_Aint displacement,
            int target_count, MPI_Datatype target_type, MPI_Win window)
{
    return misbehave("MPI_Put",
                     (struct call){PUT, sent, NULL, NULL, count, target, type, displacement,
                                   MPI_OP_NULL, window, target_count, target_type});
}

int MPI_Get(void *fetched, int count, MPI_Datatype type, int target, MPI_Aint displacement,
            int target_count, MPI_Datatype target_type, MPI_Win window)
{
    return misbehave("MPI_Get",
                     (struct call){GET, NULL, NULL, fetched, count, target, type, displacement,
                                   MPI_OP_NULL, window, target_count, target_type});
}

int MPI_Accumulate(const void *sent, int count, MPI_Datatype type, int target,
                   MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op,
                   MPI_Win window)
{
    return misbehave("MPI_Accumulate",
                     (struct call){ACCUMULATE, sent, NULL, NULL, count, target, type, displacement,
                                   op, window, target_count, target_type});
}

int MPI_Get_accumulate(const void *sent, int count, MPI_Datatype type, void *fetched,
                       int fetched_count, MPI_Datatype fetched_type, int target,
                       MPI_Aint displacement, int target_count, MPI_Datatype target_type, MPI_Op op,
                       MPI_Win window)
{
    return misbehave("MPI_Get_accumulate",
                     (struct call){GET_ACCUMULATE, sent, NULL, fetched, count, target, type,
                                   displacement, op, window, target_count, target_type});
}

int MPI_Fetch_and_op(const void *sent, void *fetched, MPI_Datatype type, int target,
                     MPI_Aint displacement, MPI_Op op, MPI_Win window)
{
    return misbehave("MPI_Fetch_and_op", (struct call){FETCH_AND_OP, sent, NULL, fetched, 1, target,
                                                       type, displacement, op, window, 1, type});
}

int MPI_Compare_and_swap(const void *sent, const void *compare, void *fetched, MPI_Datatype type,
                         int target, MPI_Aint displacement, MPI_Win window)
{
    return misbehave("MPI_Compare_and_swap",
                     (struct call){COMPARE_AND_SWAP, sent, compare, fetched, 1, target, type,
                                   displacement, MPI_OP_NULL, window, 1, type});
}

int MPI_Win_flush(int target, MPI_Win window)
{
    rma_issue_held();
    return completed(PMPI_Win_flush(target, window));
}

int MPI_Win_flush_local(int target, MPI_Win window)
{
    rma_issue_held();
    return completed(PMPI_Win_flush_local(target, window));
}

static void *allocated_memory; /* the last from MPI_Alloc_mem */

int MPI_Alloc_mem(MPI_Aint bytes, MPI_Info info, void *memory)
{
    const int code = PMPI_Alloc_mem(bytes, info, memory);
    allocated_memory = *(void **)memory;
    return code;
}

int MPI_Win_lock(int lock_type, int target, int assertions, MPI_Win window)
{
    if (!fault_planned("refuse") && !fault_planned("refuse-all"))
        return PMPI_Win_lock(lock_type, target, assertions, window);
    void *base = NULL;
    int *flavor = NULL, is_set = 0;
    PMPI_Win_get_attr(window, MPI_WIN_BASE, (void *)&base, &is_set);
    PMPI_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, (void *)&flavor, &is_set);
    const bool is_mpis_own = *flavor != MPI_WIN_FLAVOR_CREATE || base == allocated_memory;
    if (fault_is(fault_begin("MPI_Win_lock"), "refuse") && is_mpis_own)
        return PMPI_Win_lock(lock_type, target, assertions, window);
    PMPI_Win_call_errhandler(window, MPI_ERR_WIN);
    return MPI_ERR_WIN;
}

int MPI_Win_unlock(int target, MPI_Win window)
{
    if (history.has_late)
        rma_issue(&history.late);
    history.has_late = false;
    rma_issue_held();
    return completed(PMPI_Win_unlock(target, window));
}

int MPI_Win_unlock_all(MPI_Win window)
{
    rma_issue_held();
    return completed(PMPI_Win_unlock_all(window));
}

int MPI_Win_fence(int assertions, MPI_Win window)
{
    rma_issue_held();
    return completed(PMPI_Win_fence(assertions, window));
}

int MPI_Win_complete(MPI_Win window)
{
    rma_issue_held();
    return completed(PMPI_Win_complete(window));
}
/* NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name) */
