/* osu_all_pairs: one instance goes through every stage of the schedule. */
#pragma once

#include "driver/program.h"
#include "schedule.h"

enum pairs_via {
    PAIRS_SEND,
    PAIRS_PUT,
    PAIRS_GET,
    PAIRS_ACCUMULATE,
};

struct pairs_list {
    struct pairs_link *link;
    int count;
};

/* The family's `self`. */
struct pairs_shared {
    int by_node, via; /* as the options read them */
    bool is_serial;
    uint64_t sample, checked_rounds;
    struct pairs_list listed;
    struct pairs_schedule schedule;
    bool takes_part; /* this rank */
};

struct pairs_range {
    double least, sum, most;
    struct pairs_link at_least;
};

struct pairs_instance {
    const struct vmb_context *context;
    const struct pairs_shared *shared;
    struct vmb_buffer *buffer; /* a slot for each message of a window, sent or received */
    int slots;
    MPI_Request *request;
    MPI_Status *status;
    MPI_Win window; /* over the buffer, or null */

    uint64_t stage;
    struct pairs_link *links, own; /* of this stage */
    int link_count;
    bool is_source, is_sink;
    struct vmb_round round;

    struct vmb_verdict first_failure;
    uint64_t measured, wrong; /* links so far; like the next two, on rank 0 */
    struct pairs_range latency_us, bandwidth_mb_s;
};

/* Whether this rank makes the calls, and so holds the clock. */
static inline bool pairs_is_origin(const struct pairs_instance *pairs)
{
    return pairs->shared->via == PAIRS_GET ? pairs->is_sink : pairs->is_source;
}

/* traffic.c */
extern const char *const pairs_calls[]; /* by enum pairs_via */
extern const struct vmb_pass pairs_latency_pass, pairs_bandwidth_pass;
void pairs_open_traffic(struct pairs_instance *pairs, struct vmb_instance *instance);
void pairs_close_traffic(struct pairs_instance *pairs);

/* stages.c */
void pairs_create(void *self, const struct vmb_context *context, struct vmb_instance *instance);
