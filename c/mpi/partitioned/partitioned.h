/* osu_partitioned_latency: rank 0 sends a partitioned message to each of its peers, and each sends
 * one back. */
#pragma once

#include "driver/program.h"
#include "mpi/message.h"

struct partitioned_settings {
    uint64_t partitions;
    uint64_t peers; /* 0 until the rank count is known, unless it is given */
    int buffer_num;
};

/* The messages that go one way, one for each peer of this rank. */
struct partitioned_side {
    struct vmb_message partition;
    struct vmb_buffer *buffer;
    MPI_Request *request;
};

struct partitioned_instance {
    const struct vmb_context *context;
    int partitions, peers; /* the second is 0 on an idle rank */
    struct partitioned_side out, in;
    int *order; /* in which this rank's partitions, to all peers, become ready */
    struct vmb_round round;
    bool has_overwritten_sent;
    bool defers_requests; /* to the first round, which starts them as soon as they are made */
    double bare_seconds;  /* of an iteration without work */
    struct {
        double length, spent, sum; /* before each wait; in this iteration; in those that count */
    } work;
};

static inline bool partitioned_leads(const struct partitioned_instance *exchange)
{
    return exchange->context->comm->rank == 0;
}

static inline int partitioned_peer(const struct partitioned_instance *exchange, int index)
{
    return partitioned_leads(exchange) ? index + 1 : 0;
}

/* A rank numbers its partitions peer by peer. */
static inline int partitioned_total(const struct partitioned_instance *exchange)
{
    return exchange->peers * exchange->partitions;
}

/* instance.c */
struct vmb_needs partitioned_needs(const void *self, const struct vmb_context *context);
void partitioned_create(void *self, const struct vmb_context *context,
                        struct vmb_instance *instance);

/* traffic.c */
void partitioned_create_requests(void *self);
void partitioned_free_requests(void *self);
void partitioned_choose_passes(struct vmb_instance *instance, bool checks);

/* check.c */
void partitioned_prepare(void *self, struct vmb_round round);
/* With the round's data or, so that it shows if it is sent, its complement. */
void partitioned_fill_sent(const struct partitioned_instance *exchange, int number, bool as_poison);
void partitioned_check_received(const struct partitioned_instance *exchange, int number,
                                const char *when);
void partitioned_verify(void *self);
