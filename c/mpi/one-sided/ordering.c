/* Accumulates of one origin to one place take effect in order, with no flush between them.
 *
 * A write is the program's call, and a read fetches with MPI_NO_OP. Each round relies on one
 * ordering alone, so that hints can waive the others.
 */
#include "ordering.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "check/region.h"
#include "messages.h"
#include "passes.h"
#include "synchronize.h"
#include "window.h"

#include <stdlib.h>

#define FEWEST_REPEATS 4
#define ELEMENTS_AT_ONCE 65536

enum access {
    NONE,
    READ,
    WRITE
};

static const enum access accesses[RMA_ORDERINGS][RMA_ORDERED_CALLS] = {
    [RMA_WRITE_AFTER_WRITE] = {WRITE, WRITE},
    [RMA_READ_AFTER_WRITE] = {WRITE, READ},
    [RMA_WRITE_AFTER_READ] = {READ, WRITE},
    [RMA_READ_AFTER_READ] = {WRITE, READ, READ},
};

/* Call n has the nth origin buffer and the nth result buffer. */
struct sequence {
    struct rma_transfer transfer; /* first, so that an rma_issue finds the rest */
    const struct rma_instance *rma;
    enum rma_ordering ordering;
    bool ends_short; /* the second call is one element, which may take a faster path */
    bool replaces;   /* in place of the case's op */
    int reader, writer;
};

/* Of one target. */
struct sequence_data {
    struct vmb_pattern old, sent, written; /* the window, the write's operand, and their result */
    struct vmb_pattern sent_again;         /* by a second write, which replaces */
};

/* Two rounds for each ordering that holds; then all again, with the next origin. */
static struct sequence sequence_of(const struct rma_instance *rma)
{
    const struct vmb_case *item = rma->context->item;
    const bool is_plain = rma->context->settings->derived.kind == VMB_DERIVED_NONE &&
                          !rma->transfer.at_origin.owns_datatype;
    const int origins = rma->context->comm->ranks - 1;
    unsigned left = rma->settings->promises.orderings;
    const uint64_t kinds = (uint64_t)__builtin_popcount(left), pair = rma->sequences / 2;
    for (uint64_t i = 0; i < pair % kinds; i++)
        left &= left - 1;
    const enum rma_ordering ordering = (enum rma_ordering)__builtin_ctz(left);
    const bool only_reads = ordering == RMA_READ_AFTER_READ;
    const int turn = (int)(pair / kinds % (uint64_t)origins);
    struct sequence sequence = {
        .transfer = rma->transfer,
        .rma = rma,
        .ordering = ordering,
        .ends_short = rma->sequences % 2 && !only_reads && is_plain && item->count > 0,
        /* Reductions commute, and so hide the order of two writes. */
        .replaces = ordering == RMA_WRITE_AFTER_WRITE || !rma_reduces(item),
        .reader = turn,
        /* The reader's own write would come before both reads, and so show less. */
        .writer = only_reads ? (turn + 1) % origins : turn};
    sequence.transfer.slots = 1;
    sequence.transfer.is_staged = false; /* fills and checks stage what they touch */
    return sequence;
}

/* What this rank does in call n. */
static enum access access_of(const struct sequence *sequence, int n)
{
    const enum access access = accesses[sequence->ordering][n];
    const int origin = sequence->transfer.rank % (sequence->rma->context->comm->ranks - 1);
    const int actor = access == READ ? sequence->reader : sequence->writer;
    return sequence->transfer.is_origin && origin == actor ? access : NONE;
}

static struct sequence_data data_of(const struct sequence *sequence, int target)
{
    const struct rma_round *round = &sequence->rma->round;
    if (!sequence->replaces) {
        const struct rma_contents contents = rma_contents_of(sequence->rma, target);
        return (struct sequence_data){
            .old = contents.before, .sent = contents.sent, .written = contents.after};
    }
    const struct vmb_pattern sent = vmb_copy_pattern(round->item->type, round->data, 1, target);
    return (struct sequence_data){
        .old = vmb_copy_pattern(round->item->type, round->data, 0, target),
        .sent = sent,
        .written = sent,
        .sent_again = vmb_copy_pattern(round->item->type, round->data, 2, target)};
}

static void fill(const struct rma_instance *rma, const struct vmb_buffer *buffer,
                 const struct vmb_pattern *data)
{
    vmb_fill_message(rma_region_of(rma, buffer, 0), rma_message_in(rma, buffer), data);
}

static const struct vmb_buffer *buffer_of(const struct rma_instance *rma, enum rma_buffer kind,
                                          int n)
{
    return &rma->context->buffers[kind][n];
}

static uint64_t count_rounds(void *self, const struct vmb_passes *earlier)
{
    const struct rma_instance *rma = self;
    const uint64_t kinds = (uint64_t)__builtin_popcount(rma->settings->promises.orderings);
    (void)earlier;
    return 2 * kinds * vmb_max(FEWEST_REPEATS, rma->settings->rounds);
}

/* What a read must overwrite. */
static struct vmb_pattern poison_of(const struct sequence *sequence)
{
    const struct sequence_data data = data_of(sequence, sequence->transfer.target);
    return vmb_poison_for(sequence->ordering == RMA_WRITE_AFTER_READ ? data.old : data.written);
}

static void prepare(void *self, struct vmb_round round)
{
    struct rma_instance *rma = self;
    const struct rma_transfer *transfer = &rma->transfer;
    rma->round = (struct rma_round){.item = rma->context->item, .data = round, .origins = 1};
    const struct sequence sequence = sequence_of(rma);
    const struct sequence_data data = data_of(&sequence, transfer->target);
    const struct vmb_pattern poison = poison_of(&sequence);
    for (int n = 0; n < RMA_ORDERED_CALLS; n++) {
        const bool is_second_write = n > 0 && sequence.ordering == RMA_WRITE_AFTER_WRITE;
        if (access_of(&sequence, n) == WRITE)
            fill(rma, buffer_of(rma, RMA_SENT, n), is_second_write ? &data.sent_again : &data.sent);
        else if (access_of(&sequence, n) == READ)
            fill(rma, buffer_of(rma, RMA_FETCHED, n), &poison);
    }
    if (transfer->is_target) {
        const struct vmb_pattern old = data_of(&sequence, transfer->rank).old;
        rma_begin_local_access(transfer);
        fill(rma, &transfer->exposed, &old);
        rma_end_local_access(transfer);
    }
}

static void issue_sequence(const struct rma_transfer *transfer, struct rma_slot *slot)
{
    const struct sequence *sequence = (const struct sequence *)transfer;
    const struct rma_instance *rma = sequence->rma;
    const struct rma_operation *reads =
        rma->operation->fetches ? rma->operation : &rma_get_accumulate;
    struct rma_slot issued[RMA_ORDERED_CALLS];
    int calls = 0;
    for (int n = 0; n < RMA_ORDERED_CALLS; n++) {
        const enum access access = access_of(sequence, n);
        if (access == NONE)
            continue;
        const struct rma_operation *operation = access == READ ? reads : rma->operation;
        struct rma_transfer call = *transfer;
        call.op = access == READ ? MPI_NO_OP : sequence->replaces ? MPI_REPLACE : transfer->op;
        if (n == 1 && sequence->ends_short)
            call.at_origin.count = call.at_target.count = 1;
        issued[calls] =
            (struct rma_slot){.sent = rma_address_of(rma, buffer_of(rma, RMA_SENT, n), 0),
                              .fetched = rma_address_of(rma, buffer_of(rma, RMA_FETCHED, n), 0),
                              .displacement = slot->displacement};
        (rma->settings->requests ? operation->issue_request : operation->issue)(&call,
                                                                                &issued[calls++]);
    }
    while (rma->settings->requests && calls > 0)
        MPI_Wait(&issued[--calls].request, MPI_STATUS_IGNORE);
}

static void run(void *self, uint64_t iterations)
{
    const struct sequence sequence = sequence_of(self);
    rma_open_access(&sequence.transfer);
    rma_iterate(&sequence.transfer, iterations, issue_sequence);
    rma_close_access(&sequence.transfer);
}

/* `second` where the second call reached, `rest` elsewhere in the message, and `holes` between. */
static void check_message(const struct sequence *sequence, const struct vmb_buffer *buffer,
                          struct vmb_pattern second, struct vmb_pattern rest,
                          struct vmb_pattern holes, const char *what)
{
    const struct rma_instance *rma = sequence->rma;
    const struct vmb_region all = rma_region_of(rma, buffer, 0);
    struct vmb_verdict *verdict = rma->context->verdict;
    if (!sequence->ends_short) {
        vmb_check_message(all, rma_message_in(rma, buffer), &second, &holes, what, verdict);
        return;
    }
    vmb_check((struct vmb_region){buffer, 0, 0, 1}, &second, what, verdict);
    vmb_check((struct vmb_region){buffer, rest.type->size, 1, all.count - 1}, &rest, what, verdict);
}

static void check_window(const struct sequence *sequence)
{
    const struct rma_transfer *transfer = &sequence->rma->transfer;
    const struct sequence_data data = data_of(sequence, transfer->rank);
    rma_begin_local_access(transfer);
    if (sequence->ordering == RMA_WRITE_AFTER_WRITE)
        check_message(sequence, &transfer->exposed, data.sent_again, data.written, data.old,
                      "target window after two writes (waw)");
    else
        check_message(sequence, &transfer->exposed, data.written,
                      sequence->ordering == RMA_WRITE_AFTER_READ ? data.old : data.written,
                      data.old, "target window after a write beside reads");
    rma_end_local_access(transfer);
}

/* Elements that read n fetched, with `old` in the holes. `scratch` is as large as `to`. */
static void load_fetched(const struct rma_instance *rma, int n, struct vmb_region part,
                         const struct vmb_pattern *old, unsigned char *scratch, unsigned char *to)
{
    const struct vmb_layout *layout = rma_pattern_holes(rma);
    const uint64_t bytes = part.count * old->type->size;
    rma_read_elements(rma, buffer_of(rma, RMA_FETCHED, n), 0, part.first, part.count,
                      layout ? scratch : to);
    if (layout) {
        vmb_pattern_write(old, part.first, part.count, to);
        vmb_layout_copy(layout, part.offset, bytes, scratch, to);
    }
}

/* The write may land at any moment, but no read may go back to the time before it. */
static bool keeps_order(const struct vmb_pattern *old, const struct vmb_pattern *written,
                        uint64_t first, uint64_t count, const void *earlier, const void *later)
{
    const bool ends_written = vmb_pattern_matches(written, first, count, later);
    if (vmb_pattern_matches(old, first, count, earlier))
        return ends_written || vmb_pattern_matches(old, first, count, later);
    return ends_written && vmb_pattern_matches(written, first, count, earlier);
}

static void check_two_reads(const struct rma_instance *rma, struct vmb_pattern old,
                            struct vmb_pattern written)
{
    const uint64_t size = old.type->size, elements = rma_pattern_elements(rma);
    const uint64_t room = vmb_min(ELEMENTS_AT_ONCE, elements) * size;
    unsigned char *earlier = vmb_allocate(3, room), *later = earlier + room;
    int64_t wrong = 0;
    for (uint64_t first = 0; first < elements; first += ELEMENTS_AT_ONCE) {
        const struct vmb_region part = {NULL, first * size, first,
                                        vmb_min(ELEMENTS_AT_ONCE, elements - first)};
        load_fetched(rma, 1, part, &old, later + room, earlier);
        load_fetched(rma, 2, part, &old, later + room, later);
        if (keeps_order(&old, &written, first, part.count, earlier, later))
            continue;
        for (uint64_t i = 0; i < part.count; i++)
            wrong +=
                !keeps_order(&old, &written, first + i, 1, earlier + i * size, later + i * size);
    }
    free(earlier);
    vmb_verdict_pass(rma->context->verdict, 2 * elements * size);
    vmb_check_number(rma->context->verdict,
                     "elements that two reads (rar) fetched out of order, or that were never there",
                     0, wrong);
}

static void check_reads(const struct sequence *sequence)
{
    const struct rma_instance *rma = sequence->rma;
    const struct vmb_pattern poison = poison_of(sequence);
    const struct sequence_data data = data_of(sequence, rma->transfer.target);
    const enum vmb_outcome earlier = rma->context->verdict->outcome;
    if (access_of(sequence, 2) == READ)
        check_two_reads(rma, data.old, data.written);
    else if (access_of(sequence, 1) == READ)
        check_message(sequence, buffer_of(rma, RMA_FETCHED, 1), data.written, poison, poison,
                      "data fetched by a read after a write (raw)");
    else if (access_of(sequence, 0) == READ)
        check_message(sequence, buffer_of(rma, RMA_FETCHED, 0), data.old, data.old, poison,
                      "data fetched by a read before a write (war)");
    rma_note_fetched(rma->context->verdict, earlier);
}

static void verify(void *self)
{
    struct rma_instance *rma = self;
    const struct sequence sequence = sequence_of(rma);
    check_reads(&sequence);
    vmb_comm_barrier(rma->context->comm);
    if (rma->transfer.is_target)
        check_window(&sequence);
    rma->sequences++;
}

const struct vmb_pass rma_ordering_pass = {
    .enter = count_rounds, .prepare = prepare, .run = run, .verify = verify};
