/* One case on one rank: its buffers and requests, and its row. */
#include "partitioned.h"

#include "base/heap.h"
#include "measure/overlap.h"

#include <stdlib.h>

enum buffer_kind {
    OUT,
    IN
};

static int peers_of(const struct partitioned_settings *settings, int rank)
{
    return rank == 0 ? (int)settings->peers : (uint64_t)rank <= settings->peers;
}

struct vmb_needs partitioned_needs(const void *self, const struct vmb_context *context)
{
    const uint64_t size = context->item->size,
                   peers = (uint64_t)peers_of(self, context->comm->rank);
    return (struct vmb_needs){
        .buffers = {[OUT] = {size, .copies = peers}, [IN] = {size, peers, .is_received = true}}};
}

static void open_side(const struct partitioned_instance *exchange, struct partitioned_side *side,
                      enum vmb_direction direction)
{
    const struct vmb_context *context = exchange->context;
    const uint64_t partitions = (uint64_t)exchange->partitions;
    vmb_message_open(&side->partition, &context->settings->derived, context->item->type,
                     context->item->count / partitions,
                     (struct vmb_party){context->comm->rank, direction});
    side->buffer = context->buffers[direction == VMB_SENDING ? OUT : IN];
    side->request = vmb_allocate((size_t)exchange->peers, sizeof *side->request);
    for (int i = 0; i < exchange->peers; i++)
        vmb_buffer_use(&side->buffer[i], partitions * side->partition.span);
}

static void report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    const struct partitioned_instance *exchange = self;
    const struct vmb_groups *groups = exchange->context->groups;
    result->timing = *vmb_last_timing(passes);
    result->operations_per_iteration = 2;
    result->payload = (uint64_t)exchange->partitions * exchange->out.partition.payload;
    const double work =
        vmb_comm_reduce(&groups->everyone, partitioned_leads(exchange) ? exchange->work.sum : 0,
                        MPI_SUM) /
        groups->sizes.count;
    const double overall = vmb_figure(result, result->timing.seconds);
    const double compute = vmb_figure(result, work / (double)result->timing.iterations);
    const double pure = vmb_figure(result, exchange->bare_seconds);
    const double overlap = vmb_overlap_percent(overall, compute, pure);
    vmb_row_key(&result->columns, "# Size", exchange->context->item->size);
    vmb_row_figure(&result->columns, "Overall(us)", overall);
    vmb_row_figure(&result->columns, "Compute(us)", compute);
    vmb_row_figure(&result->columns, "Pure Comm.(us)", pure);
    vmb_row_figure(&result->columns, "Overlap(%)", overlap);
    vmb_record_real(&result->fields, "compute_us", compute);
    vmb_record_real(&result->fields, "pure_us", pure);
    vmb_record_real(&result->fields, "overlap_percent", overlap);
}

static void destroy(void *self)
{
    struct partitioned_instance *exchange = self;
    if (exchange->order)
        partitioned_free_requests(exchange);
    free(exchange->order);
    free(exchange->out.request);
    free(exchange->in.request);
    vmb_message_close(&exchange->out.partition);
    vmb_message_close(&exchange->in.partition);
}

void partitioned_create(void *self, const struct vmb_context *context,
                        struct vmb_instance *instance)
{
    const struct partitioned_settings *settings = self;
    struct partitioned_instance *exchange = vmb_allocate(1, sizeof *exchange);
    *exchange = (struct partitioned_instance){.context = context,
                                              .partitions = (int)settings->partitions,
                                              .peers = peers_of(settings, context->comm->rank)};
    *instance = (struct vmb_instance){.self = exchange,
                                      .timing_ranks = 1,
                                      .release = partitioned_free_requests,
                                      .take = partitioned_create_requests,
                                      .report = report,
                                      .destroy = destroy};
    open_side(exchange, &exchange->out, VMB_SENDING);
    open_side(exchange, &exchange->in, VMB_RECEIVING);
    exchange->order = vmb_allocate((size_t)partitioned_total(exchange), sizeof *exchange->order);
    partitioned_choose_passes(instance, context->settings->check.enabled);
    partitioned_prepare(exchange, (struct vmb_round){.seed = context->settings->seed});
    exchange->defers_requests = context->settings->check.enabled;
    partitioned_create_requests(exchange);
}
