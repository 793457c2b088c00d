/* The one-sided engine: an operation, under a synchronization, on a kind of window. */
#ifndef VMB_ONE_SIDED_RMA_H
#define VMB_ONE_SIDED_RMA_H

#include "run/message.h"
#include "run/program.h"

enum rma_sync {
    RMA_LOCK,
    RMA_FLUSH,
    RMA_FLUSH_LOCAL,
    RMA_LOCK_ALL,
    RMA_FENCE,
    RMA_PSCW,
};

enum rma_window_kind {
    RMA_CREATE,
    RMA_ALLOCATE,
    RMA_DYNAMIC,
};

enum rma_traffic {
    RMA_ONE_WAY,
    RMA_PING_PONG, /* latency between two ranks under fence and pscw */
    RMA_BOTH_WAYS,
};

/* The program can run on more than two ranks, all but the last aiming at the last. */
#define RMA_CONTENDS VMB_FIRST_FAMILY_FEATURE
#define RMA_IS_BIDIRECTIONAL (VMB_FIRST_FAMILY_FEATURE << 1)

/* All that the timed loop reads. */
struct rma_transfer {
    MPI_Win window;
    enum rma_sync sync;
    enum rma_traffic traffic;
    int lock_type;
    MPI_Group peers; /* for pscw: the target, or at the target all origins */
    int rank, target;
    bool is_origin, is_target, is_staged;
    bool target_is_read; /* and never written */
    MPI_Aint displacement;
    uint64_t slots; /* operations in an iteration, each message.span further on */
    struct vmb_message message;
    MPI_Op op;
    struct vmb_buffer sent, fetched, compare, exposed;
};

/* The circumstances of one check. */
struct rma_scene {
    const struct vmb_case *item;
    struct vmb_round round;
    int origins; /* that act together */
    int origin;  /* which of them to plan `sent` for, from 0 */
    /* For a loop: the calls that each origin may make, and has made. Both 0 in a fresh round. */
    uint64_t most_calls, calls;
};

/* What the buffers hold around a scene. */
struct rma_plan {
    struct vmb_pattern before, after; /* the window */
    struct vmb_pattern sent, fetched, compare;
    bool is_fetch_known, is_after_known; /* else they depend on who came first */
};

struct rma_state;

struct rma_operation {
    bool sends, fetches, compares;
    unsigned exclusive_syncs; /* a bit for each enum rma_sync that locks exclusively, as in OMB */
    void (*iterate)(const struct rma_transfer *transfer, uint64_t iterations);
    void (*plan)(const struct rma_scene *scene, struct rma_plan *plan);
    /* Optional: the fresh rounds that meet every kind of operand. */
    uint64_t (*fewest_rounds)(uint64_t count);
    /* Optional: proves atomicity on more than two ranks, beyond the window's end state. */
    void (*contend)(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result);
};

extern const struct rma_operation rma_put, rma_get, rma_accumulate, rma_get_accumulate,
    rma_fetch_and_op, rma_compare_and_swap;

struct rma_state {
    int sync, window_kind; /* the two enums, as the options read them */
    uint64_t rounds;
    struct rma_transfer transfer;
    bool has_peers;
    uint64_t next_round, loop_calls;
    uint64_t passed_cases, failed_cases; /* as this rank saw them */
};

static inline struct rma_transfer *rma_transfer_of(const struct vmb_run *run)
{
    struct rma_state *state = run->state;
    return &state->transfer;
}

extern const struct vmb_engine rma_engine;
extern const struct vmb_default rma_latency_defaults[], rma_bandwidth_defaults[];

#define RMA_LATENCY_ITERATIONS "8192:10000:1000"
#define RMA_BANDWIDTH_COUNTS                                                                       \
    {"iterations", "8192:100:20"},                                                                 \
    {                                                                                              \
        "warmup", "8192:10:2"                                                                      \
    }
#define RMA_ACCUMULATE_OPS (VMB_REDUCTION_OPS | VMB_OP_BIT(VMB_OP_REPLACE))
#define RMA_FETCHING_OPS (RMA_ACCUMULATE_OPS | VMB_OP_BIT(VMB_OP_NO_OP))
#define RMA_FEATURES (VMB_HAS_TYPES | VMB_HAS_PLAIN_CHECK)

/* The fields that all nine programs share. */
#define RMA_PROGRAM                                                                                \
    .engine = &rma_engine, .latency_title = "Latency (us)", .usual_largest_size = 4194304

#endif
