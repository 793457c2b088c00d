/* Moves from stage to stage. Rank 0 writes each one's figures at once, and keeps their range. */
#include "all_pairs.h"

#include "base/activity.h"
#include "base/heap.h"
#include "report/output.h"

#include <math.h>
#include <stdlib.h>

/* Of one rank in one stage. The times are its origin's. */
struct rank_figures {
    double single_seconds, window_seconds, is_wrong;
};

/* False when there is none left. */
static bool enter_stage(struct pairs_instance *pairs)
{
    const struct pairs_schedule *schedule = &pairs->shared->schedule;
    const int rank = pairs->context->comm->rank;
    for (pairs->link_count = 0; pairs->link_count == 0; pairs->stage++) {
        if (pairs->stage == pairs_stages(schedule))
            return false;
        pairs->link_count = pairs_links_of(schedule, pairs->stage, pairs->links);
    }
    pairs->own = (struct pairs_link){-1, -1};
    for (const struct pairs_link *link = pairs->links; link < pairs->links + pairs->link_count;
         link++) {
        if (link->from == rank || link->to == rank)
            pairs->own = *link;
    }
    pairs->is_source = pairs->own.from == rank;
    pairs->is_sink = pairs->own.to == rank;
    return true;
}

static void widen(struct pairs_range *range, double figure, struct pairs_link link)
{
    if (figure < range->least)
        range->at_least = link;
    range->least = fmin(range->least, figure);
    range->most = fmax(range->most, figure);
    range->sum += figure;
}

static void record_stage(struct pairs_instance *pairs, const struct rank_figures *by_rank)
{
    enum {
        FROM,
        TO,
        LATENCY,
        BANDWIDTH,
        WRONG,
        COLUMNS
    };
    static const char *const names[] = {"from", "to", "latencies_us", "bandwidths_mb_s", "wrong"};
    const struct vmb_context *context = pairs->context;
    const int via = pairs->shared->via;
    struct vmb_samples columns[COLUMNS] = {0};
    for (int i = 0; i < pairs->link_count; i++) {
        const struct pairs_link link = pairs->links[i];
        const struct rank_figures *origin = &by_rank[via == PAIRS_GET ? link.to : link.from];
        const double latency = origin->single_seconds * 1e6 / (via == PAIRS_SEND ? 2 : 1);
        const double bandwidth =
            (double)context->item->size * pairs->slots / 1e6 / origin->window_seconds;
        vmb_samples_add(&columns[FROM], link.from);
        vmb_samples_add(&columns[TO], link.to);
        vmb_samples_add(&columns[LATENCY], latency);
        vmb_samples_add(&columns[BANDWIDTH], bandwidth);
        if (by_rank[link.from].is_wrong + by_rank[link.to].is_wrong > 0)
            vmb_samples_add(&columns[WRONG], i);
        widen(&pairs->latency_us, latency, link);
        widen(&pairs->bandwidth_mb_s, bandwidth, link);
    }
    pairs->measured += (uint64_t)pairs->link_count;
    pairs->wrong += columns[WRONG].count;
    struct vmb_record record = {0};
    vmb_record_text(&record, "record", "links");
    vmb_record_integer(&record, "size", (int64_t)context->item->size);
    for (size_t i = 0; i < COLUMNS; i++) {
        vmb_record_numbers(&record, names[i], columns[i].value, columns[i].count);
        vmb_samples_free(&columns[i]);
    }
    vmb_output_write(context->output, &record, context->error);
}

/* A failure is put aside, so that the next link is checked too. */
static bool advance(void *self, const struct vmb_passes *passes)
{
    struct pairs_instance *pairs = self;
    const struct vmb_comm *comm = pairs->context->comm;
    struct vmb_verdict *verdict = pairs->context->verdict;
    const struct rank_figures own = {
        vmb_timing_of(passes, &pairs_latency_pass)->own_median_seconds,
        vmb_timing_of(passes, &pairs_bandwidth_pass)->own_median_seconds,
        verdict->outcome == VMB_FAILED};
    if (verdict->outcome == VMB_FAILED) {
        if (pairs->first_failure.outcome != VMB_FAILED)
            pairs->first_failure = *verdict;
        verdict->outcome = VMB_PASSED;
    }
    struct rank_figures *all = vmb_allocate(comm->rank == 0 ? (size_t)comm->ranks : 0, sizeof *all);
    PMPI_Gather(&own, 3, MPI_DOUBLE, all, 3, MPI_DOUBLE, 0, comm->harness);
    if (comm->rank == 0)
        record_stage(pairs, all);
    free(all);
    return enter_stage(pairs);
}

static void report_range(const struct pairs_range *range, double mean, const char *title,
                         struct vmb_row *row)
{
    const char *const words[] = {"Min", "Avg", "Max"};
    const double figures[] = {range->least, mean, range->most};
    for (size_t i = 0; i < VMB_LENGTH(words); i++) {
        char whole[32];
        snprintf(whole, sizeof whole, "%s %s", words[i], title);
        vmb_row_figure(row, whole, figures[i]);
    }
}

static void report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    const struct pairs_instance *pairs = self;
    struct vmb_verdict *verdict = pairs->context->verdict;
    if (pairs->first_failure.outcome == VMB_FAILED) {
        verdict->outcome = VMB_FAILED;
        verdict->mismatch = pairs->first_failure.mismatch;
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, "%s",
                 pairs_calls[pairs->shared->via]);
    }
    if (pairs->measured == 0)
        return;
    const double latency = pairs->latency_us.sum / (double)pairs->measured;
    const double bandwidth = pairs->bandwidth_mb_s.sum / (double)pairs->measured;
    const struct pairs_link worst = pairs->bandwidth_mb_s.at_least;
    char link[32];
    snprintf(link, sizeof link, "%d>%d", worst.from, worst.to);
    const struct vmb_timing *timing = vmb_timing_of(passes, &pairs_latency_pass);
    result->timing = (struct vmb_timing){
        .iterations = timing->iterations, .warmup = timing->warmup, .seconds = latency / 1e6};
    vmb_row_key(&result->columns, "# Size", pairs->context->item->size);
    report_range(&pairs->latency_us, latency, "Latency(us)", &result->columns);
    report_range(&pairs->bandwidth_mb_s, bandwidth, "BW(MB/s)", &result->columns);
    vmb_row_cell(&result->columns, "Slowest", VMB_COLUMN_WIDTH, "%s", link);
    vmb_record_real(&result->fields, "bandwidth_mb_s", bandwidth);
    vmb_record_integer(&result->fields, "links", (int64_t)pairs->measured);
    vmb_record_integer(&result->fields, "wrong_links", (int64_t)pairs->wrong);
}

static void destroy(void *self)
{
    struct pairs_instance *pairs = self;
    pairs_close_traffic(pairs);
    free(pairs->links);
}

void pairs_create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    const struct pairs_shared *shared = self;
    struct pairs_instance *pairs = vmb_allocate(1, sizeof *pairs);
    *pairs = (struct pairs_instance){
        .context = context,
        .shared = shared,
        .buffer = context->buffers[0],
        .slots = (int)context->settings->window_size,
        .links = vmb_allocate((size_t)shared->schedule.members / 2 + 1, sizeof *pairs->links),
        .latency_us.least = HUGE_VAL,
        .bandwidth_mb_s.least = HUGE_VAL};
    *instance = (struct vmb_instance){
        .self = pairs, .advance = advance, .report = report, .destroy = destroy};
    vmb_buffer_use(pairs->buffer,
                   shared->takes_part ? (uint64_t)pairs->slots * context->item->size : 0);
    pairs_open_traffic(pairs, instance);
    vmb_activity_call(pairs_calls[shared->via]);
    enter_stage(pairs);
}
