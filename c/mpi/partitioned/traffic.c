/* The MPI calls under test, and the passes that make them. */
#include "partitioned.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "config.h"
#include "measure/overlap.h"
#include "measure/wait_order.h"

#include <stdlib.h>

#ifdef HAVE_MPI_PSEND_INIT
#define PARTITIONED_CALL(function, ...) function(__VA_ARGS__)
#else
/* No case is planned in such a build. */
#define PARTITIONED_CALL(function, ...) never_called(0, __VA_ARGS__)
static void never_called(int first, ...)
{
    abort();
    (void)first;
}
#endif

#define TAG 1
#define INIT(function, exchange, side, index)                                                      \
    PARTITIONED_CALL(function, (side)->buffer[index].mpi + (side)->partition.origin,               \
                     (exchange)->partitions, (MPI_Count)(side)->partition.count,                   \
                     (side)->partition.datatype, partitioned_peer(exchange, index), TAG,           \
                     (exchange)->context->comm->tested, MPI_INFO_NULL, &(side)->request[index])

void partitioned_create_requests(void *self)
{
    const struct partitioned_instance *exchange = self;
    for (int i = 0; !exchange->defers_requests && i < exchange->peers; i++) {
        INIT(MPI_Psend_init, exchange, &exchange->out, i);
        INIT(MPI_Precv_init, exchange, &exchange->in, i);
    }
}

void partitioned_free_requests(void *self)
{
    const struct partitioned_instance *exchange = self;
    for (int i = 0; !exchange->defers_requests && i < exchange->peers; i++) {
        MPI_Request_free(&exchange->out.request[i]);
        MPI_Request_free(&exchange->in.request[i]);
    }
}

/* Rounds, where there are any, take turns at the two ways to start. */
static void start(const struct partitioned_instance *exchange, const struct partitioned_side *side)
{
    if (exchange->round.number % 2 == 0)
        MPI_Startall(exchange->peers, side->request);
    for (int i = 0; exchange->round.number % 2 == 1 && i < exchange->peers; i++)
        MPI_Start(&side->request[i]);
}

static void finish(struct partitioned_instance *exchange, const struct partitioned_side *side)
{
    if (exchange->work.length > 0) {
        const double before = MPI_Wtime();
        exchange->work.spent += vmb_work_until(before + exchange->work.length) - before;
    }
    for (int i = 0; i < exchange->peers; i++)
        MPI_Wait(&side->request[i], MPI_STATUS_IGNORE);
}

static void mark_ready(const struct partitioned_instance *exchange, int number)
{
    const int peer = number / exchange->partitions, partition = number % exchange->partitions;
    const uint64_t span = exchange->out.partition.span;
    vmb_stage_out(&exchange->out.buffer[peer], (uint64_t)partition * span, span);
    PARTITIONED_CALL(MPI_Pready, partition, exchange->out.request[peer]);
}

/* Threads mark their shares of the partitions ready. The first does all else. */
static void send_all(struct partitioned_instance *exchange, int thread, struct vmb_threads *threads)
{
    if (thread == 0)
        start(exchange, &exchange->out);
    if (threads)
        vmb_threads_meet(threads);
    for (int i = thread; i < partitioned_total(exchange); i += vmb_threads_count(threads))
        mark_ready(exchange, exchange->order[i]);
    if (threads)
        vmb_threads_meet(threads);
    if (thread == 0)
        finish(exchange, &exchange->out);
}

static void receive_all(struct partitioned_instance *exchange)
{
    start(exchange, &exchange->in);
    finish(exchange, &exchange->in);
    for (int i = 0; i < exchange->peers; i++)
        vmb_stage_in(&exchange->in.buffer[i], 0, exchange->in.buffer[i].bytes);
}

static void run_thread(void *self, int thread, uint64_t iterations)
{
    struct partitioned_instance *exchange = self;
    const bool leads = partitioned_leads(exchange);
    for (; exchange->peers > 0 && iterations > 0; iterations--) {
        if (thread == 0 && !leads)
            receive_all(exchange);
        send_all(exchange, thread, exchange->context->threads);
        if (thread == 0 && leads)
            receive_all(exchange);
    }
}

static void run(void *self, uint64_t iterations)
{
    run_thread(self, 0, iterations);
}

/* A partition may be written until it is marked ready, and again when the send is complete. So
 * it is right only in between. */
static void send_at_last_moment(struct partitioned_instance *exchange)
{
    for (int number = 0; number < partitioned_total(exchange); number++)
        partitioned_fill_sent(exchange, number, true);
    start(exchange, &exchange->out);
    VMB_IN_WAIT_ORDER (number, exchange->order, partitioned_total(exchange)) {
        partitioned_fill_sent(exchange, number, false);
        mark_ready(exchange, number);
    }
    finish(exchange, &exchange->out);
    for (int number = partitioned_total(exchange); number-- > 0;)
        partitioned_fill_sent(exchange, number, true);
    exchange->has_overwritten_sent = true;
}

static bool has_arrived(const struct partitioned_instance *exchange, int number)
{
    const int peer = number / exchange->partitions, partition = number % exchange->partitions;
    const uint64_t span = exchange->in.partition.span;
    int is_there = 0;
    PARTITIONED_CALL(MPI_Parrived, exchange->in.request[peer], partition, &is_there);
    if (is_there)
        vmb_stage_in(&exchange->in.buffer[peer], (uint64_t)partition * span, span);
    return is_there;
}

static void receive_at_first_moment(struct partitioned_instance *exchange)
{
    const int total = partitioned_total(exchange);
    bool *is_checked = vmb_allocate((size_t)total, sizeof *is_checked);
    start(exchange, &exchange->in);
    for (int number = 0, left = total; left > 0; number = (number + 1) % total) {
        if (is_checked[number] || !has_arrived(exchange, number))
            continue;
        partitioned_check_received(exchange, number, ", as soon as MPI_Parrived reports it");
        is_checked[number] = true;
        left--;
    }
    finish(exchange, &exchange->in);
    free(is_checked);
}

static void run_early(void *self, uint64_t iterations)
{
    struct partitioned_instance *exchange = self;
    (void)iterations;
    if (exchange->defers_requests) {
        exchange->defers_requests = false;
        partitioned_create_requests(exchange);
    }
    if (partitioned_leads(exchange))
        send_at_last_moment(exchange);
    receive_at_first_moment(exchange);
    if (!partitioned_leads(exchange))
        send_at_last_moment(exchange);
}

static uint64_t count_early_rounds(void *self, const struct vmb_passes *earlier)
{
    const struct partitioned_instance *exchange = self;
    const struct vmb_case *item = exchange->context->item;
    (void)earlier;
    return vmb_max(2, vmb_rounds_for_copy(item->type, item->count));
}

/* As long as a message takes one way. */
static uint64_t set_work(void *self, const struct vmb_passes *earlier)
{
    struct partitioned_instance *exchange = self;
    exchange->bare_seconds = vmb_last_timing(earlier)->seconds;
    exchange->work.length = exchange->bare_seconds / 2;
    return 1;
}

/* A rank that checks makes no progress for its peer, who may still be timing. */
static void complete(void *self, struct vmb_span span)
{
    struct partitioned_instance *exchange = self;
    exchange->work.sum += span.counts ? exchange->work.spent : 0;
    exchange->work.spent = 0;
    if (exchange->context->settings->check.enabled)
        vmb_comm_barrier(exchange->context->comm);
}

#define CALLS .run = run, .run_thread = run_thread
#define CHECKED .prepare = partitioned_prepare, .verify = partitioned_verify

void partitioned_choose_passes(struct vmb_instance *instance, bool checks)
{
    static const struct vmb_pass bare[] = {
        {.clock = VMB_TIME_BATCHES, CALLS},
        {.clock = VMB_TIME_EACH_CALL, CALLS, CHECKED, .complete = complete}};
    static const struct vmb_pass overlapped[] = {
        {.clock = VMB_TIME_EACH_CALL, .enter = set_work, CALLS, .complete = complete},
        {.clock = VMB_TIME_EACH_CALL, .enter = set_work, CALLS, CHECKED, .complete = complete}};
    static const struct vmb_pass early = {
        .enter = count_early_rounds, .run = run_early, CHECKED, .runs_alone = true};
    static const struct vmb_pass flat = {.is_flat = true, CALLS, CHECKED};
    vmb_add_pass(instance, &early); /* first: see `defers_requests` */
    vmb_add_pass(instance, &flat);
    vmb_add_pass(instance, &bare[checks]);
    vmb_add_pass(instance, &overlapped[checks]);
}
