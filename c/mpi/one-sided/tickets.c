#include "tickets.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "rounds.h"
#include "run/watchdog.h"
#include "synchronize.h"

#include <stdlib.h>
#include <string.h>

#define MOST_DRAWS 1000
#define KEPT_BYTES (UINT64_C(1) << 20)      /* of fetched data, if there is more than one draw */
#define TICKETS_AT_ONCE (UINT64_C(1) << 20) /* gathered at the target */

enum {
    NO_TICKET = -1,
    IN_HOLE = -2
};

/* Each origin draws `draws` times. A fetched start + k x step is ticket k. */
struct lottery {
    const struct vmb_run *run;
    const struct rma_transfer *transfer;
    struct rma_plan plan;
    uint64_t draws, total;
    unsigned char *kept; /* all draws but the last, which is still in the buffer */
};

static void draw_tickets(struct lottery *lottery)
{
    const struct rma_operation *operation = lottery->run->program->operation;
    const struct rma_transfer *transfer = lottery->transfer;
    const uint64_t bytes = transfer->fetched.bytes;
    lottery->kept = vmb_allocate((lottery->draws - 1) * bytes, 1);
    rma_open_access(transfer);
    for (uint64_t draw = 0; draw < lottery->draws; draw++) {
        operation->iterate(transfer, 1);
        if (transfer->is_origin && draw + 1 < lottery->draws)
            vmb_buffer_read(&transfer->fetched, 0, bytes, lottery->kept + draw * bytes);
        vmb_watchdog_progress();
    }
    rma_close_access(transfer);
}

static int ticket_of(const struct lottery *lottery, const void *start_element,
                     const void *step_element, const void *fetched)
{
    const struct vmb_type *type = lottery->plan.before.type;
    const struct vmb_value start = vmb_value_load(type, start_element);
    const struct vmb_value step = vmb_value_load(type, step_element);
    const struct vmb_value found = vmb_value_load(type, fetched);
    const double steps = type->number == VMB_NUMBER_REAL
                             ? (found.real - start.real) / step.real
                             : (double)(uint64_t)((found.integer - start.integer) / step.integer);
    if (!(steps >= 0 && steps < (double)lottery->total))
        return NO_TICKET;
    const int ticket = (int)steps;
    unsigned char exact[VMB_LARGEST_ELEMENT];
    vmb_value_store(type,
                    (struct vmb_value){start.integer + (uint64_t)ticket * step.integer,
                                       start.real + ticket * step.real,
                                       start.imaginary + ticket * step.imaginary, 0},
                    exact);
    return vmb_elements_equal(type, exact, fetched) ? ticket : NO_TICKET;
}

/* Writes this origin's tickets for `count` elements, draw after draw. */
static void read_tickets(const struct lottery *lottery, uint64_t first, uint64_t count,
                         int *tickets)
{
    const struct rma_transfer *transfer = lottery->transfer;
    const uint64_t size = lottery->plan.before.type->size, bytes = count * size;
    unsigned char *starts = vmb_allocate(4, bytes), *steps = starts + bytes, *last = steps + bytes;
    unsigned char *step_or_hole = last + bytes;
    vmb_pattern_write(&lottery->plan.before, first, count, starts);
    vmb_pattern_write(&lottery->plan.sent, first, count, steps);
    vmb_buffer_read(&transfer->fetched, (int64_t)(first * size), bytes, last);
    if (transfer->message.layout)
        vmb_layout_copy(transfer->message.layout, first * size, bytes, steps, step_or_hole);
    for (uint64_t draw = 0; draw < lottery->draws; draw++) {
        const unsigned char *fetched =
            draw + 1 < lottery->draws
                ? lottery->kept + draw * transfer->fetched.bytes + first * size
                : last;
        for (uint64_t at = 0; at < bytes; at += size) {
            const bool in_hole = /* no step is zero */
                transfer->message.layout && memcmp(step_or_hole + at, steps + at, size) != 0;
            *tickets++ =
                in_hole ? IN_HOLE : ticket_of(lottery, starts + at, steps + at, fetched + at);
        }
    }
    free(starts);
}

static void judge_tickets(const struct lottery *lottery, uint64_t first, uint64_t count,
                          const int *tickets, struct vmb_verdict *verdict)
{
    bool *is_taken = vmb_allocate(count * lottery->total, sizeof(bool));
    struct vmb_mismatch *mismatch = NULL;
    for (uint64_t i = 0; i < count * lottery->total; i++) {
        const int ticket = tickets[i];
        if (ticket == IN_HOLE)
            continue;
        bool *taken = ticket >= 0 ? &is_taken[i % count * lottery->total + (uint64_t)ticket] : NULL;
        if (taken && !*taken) {
            *taken = true;
            continue;
        }
        if (mismatch) {
            mismatch->wrong_elements++;
            continue;
        }
        mismatch = vmb_verdict_note(verdict, VMB_FAILED, "tickets fetched by rank %d",
                                    (int)(i / count / lottery->draws));
        if (!mismatch)
            break;
        mismatch->round = lottery->plan.before.round.number;
        mismatch->index = (int64_t)(first + i % count);
        mismatch->wrong_elements = 1;
        snprintf(mismatch->expected.chars, sizeof mismatch->expected,
                 "each of tickets 0 to %d once", (int)lottery->total - 1);
        snprintf(mismatch->observed.chars, sizeof mismatch->observed,
                 taken ? "ticket %d again" : "a value that the target never held", ticket);
    }
    free(is_taken);
}

static void compare_tickets(const struct lottery *lottery, struct vmb_verdict *verdict)
{
    const struct vmb_job *job = &lottery->run->job;
    const struct rma_transfer *transfer = lottery->transfer;
    const uint64_t size = lottery->plan.before.type->size;
    const uint64_t elements = transfer->message.span / size;
    const uint64_t step = vmb_min(elements, 1 + TICKETS_AT_ONCE / vmb_max(1, lottery->total));
    int *own = vmb_allocate(step * lottery->draws, sizeof(int));
    int *all = vmb_allocate(transfer->is_target ? step * lottery->draws * (uint64_t)job->ranks : 0,
                            sizeof(int));
    for (uint64_t first = 0; first < elements; first += step) {
        const uint64_t count = vmb_min(step, elements - first);
        const int length = (int)(count * lottery->draws);
        if (transfer->is_origin)
            read_tickets(lottery, first, count, own);
        PMPI_Gather(own, length, MPI_INT, all, length, MPI_INT, job->ranks - 1, job->harness);
        if (transfer->is_target) {
            judge_tickets(lottery, first, count, all, verdict);
            vmb_verdict_pass(verdict, count * size * lottery->total);
        }
        vmb_watchdog_progress();
    }
    free(own);
    free(all);
}

void rma_check_tickets(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    struct lottery lottery = {.run = run, .transfer = rma_transfer_of(run)};
    struct rma_scene scene = rma_next_scene(run, item);
    const uint64_t origins = (uint64_t)scene.origins;
    if (item->op != VMB_OP_SUM || vmb_tally_limit(item->type) < origins)
        return;
    lottery.draws = vmb_min(vmb_min(result->timing.iterations, MOST_DRAWS),
                            vmb_min(vmb_tally_limit(item->type) / origins,
                                    1 + KEPT_BYTES / lottery.transfer->message.span));
    lottery.total = lottery.draws * origins;
    scene.most_calls = scene.calls = lottery.draws;
    lottery.plan = rma_plan_for(run, scene, run->job.ranks - 1);

    rma_prepare(run, &scene);
    draw_tickets(&lottery);
    rma_verify(run, &scene, &result->verdict);
    compare_tickets(&lottery, &result->verdict);
    result->verdict.checked_calls += lottery.draws;
    vmb_record_integer(&result->fields, "unique_tickets", (int64_t)lottery.total);
    free(lottery.kept);
}
