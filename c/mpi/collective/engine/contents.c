#include "engine/contents.h"

#include "check/region.h"
#include "engine/saturation.h"

#include <inttypes.h>
#include <string.h>

#define GAP_OWNER (-2) /* names the pattern of gaps, as no rank does */

/* The size varies the seed, so that data left over from the case before is wrong too. */
static struct vmb_round round_of(const struct vmb_trial *trial)
{
    struct vmb_round round = vmb_round(trial->run, trial->calls);
    round.seed ^= vmb_mix(trial->item->size);
    return round;
}

static bool has_own_patterns(const struct vmb_trial *trial)
{
    return trial->element.op && trial->element.op->write;
}

static const struct vmb_type *pattern_type(const struct vmb_trial *trial)
{
    return has_own_patterns(trial) ? vmb_type(VMB_TYPE_UINT64_T) : trial->item->type;
}

static struct vmb_region region_of(const struct vmb_trial *trial, const struct vmb_buffer *buffer,
                                   const struct vmb_block *block)
{
    const uint64_t scale = trial->extent / pattern_type(trial)->size;
    return (struct vmb_region){buffer, block->at * trial->extent, block->first * scale,
                               block->count * scale};
}

/* `operands` is room for what the pattern of a user-defined op refers to. */
static struct vmb_pattern pattern_of(const struct vmb_trial *trial, const struct vmb_block *block,
                                     struct vmb_user_operands *operands)
{
    const struct vmb_type *type = pattern_type(trial);
    const struct vmb_round round = round_of(trial);
    if (!(trial->traits & VMB_REDUCES))
        return vmb_copy_pattern(type, round, block->from, block->to);
    if (!has_own_patterns(trial))
        return vmb_reduction_pattern(type, trial->element.op ? VMB_OP_SUM : trial->item->op, round,
                                     trial->place.ranks, block->from, block->to);
    *operands = (struct vmb_user_operands){
        .element = &trial->element,
        .key = vmb_pattern_key(round, 0, 0),
        .first = block->from,
        .end = block->to,
        .hole = vmb_pattern_key(round, (uint64_t)trial->place.rank, (uint64_t)GAP_OWNER)};
    return vmb_custom_pattern(type, round, vmb_write_user_operands, operands);
}

static bool is_defined(const struct vmb_trial *trial, const struct vmb_block *block)
{
    return !(trial->traits & VMB_REDUCES) || block->to > block->from;
}

static struct vmb_block gap_before(const struct vmb_trial *trial, const struct vmb_block *block)
{
    return (struct vmb_block){.from = GAP_OWNER,
                              .to = trial->place.rank,
                              .first = block->at,
                              .count = 1,
                              .at = block->at - 1};
}

static void fill_block(const struct vmb_trial *trial, const struct vmb_buffer *buffer,
                       struct vmb_block block, bool as_poison)
{
    struct vmb_user_operands operands;
    struct vmb_pattern pattern = pattern_of(trial, &block, &operands);
    if (as_poison)
        pattern = vmb_poison_for(pattern);
    vmb_fill(region_of(trial, buffer, &block), &pattern);
}

/* The gaps of the two buffers differ, so that copying one onto the other shows. */
static void fill_gaps(const struct vmb_trial *trial, const struct vmb_buffer *buffer,
                      const struct vmb_blocks *blocks)
{
    for (size_t i = 0; blocks->has_gaps && i < blocks->count; i++)
        fill_block(trial, buffer, gap_before(trial, &blocks->block[i]),
                   buffer == &trial->state->receive);
}

static void fill_inputs(const struct vmb_trial *trial)
{
    const struct vmb_arrangement *arrangement = &trial->arrangement;
    for (size_t i = 0; i < arrangement->send.count; i++)
        fill_block(trial,
                   arrangement->sends_in_place ? &trial->state->receive : &trial->state->send,
                   arrangement->send.block[i], false);
}

void vmb_contents_fill_once(const struct vmb_trial *trial)
{
    const struct vmb_collective_state *state = trial->state;
    if (!(trial->traits & VMB_REDUCES))
        return; /* any bytes can be moved */
    if (!state->options.in_place || has_own_patterns(trial)) {
        fill_inputs(trial);
        return;
    }
    /* Each result is the next call's operand, and only zeros can never overflow. */
    const struct vmb_pattern zeros = vmb_reduction_pattern(
        vmb_type(VMB_TYPE_UNSIGNED_CHAR), VMB_OP_SUM, vmb_round(trial->run, 0), 2, 0, 0);
    const struct vmb_buffer *const buffers[] = {&state->send, &state->receive};
    for (size_t i = 0; i < VMB_LENGTH(buffers); i++) {
        const uint64_t bytes = trial->message.span;
        if (buffers[i]->capacity >= bytes)
            vmb_fill((struct vmb_region){.buffer = buffers[i], .count = bytes}, &zeros);
    }
}

void vmb_contents_prepare(const struct vmb_trial *trial)
{
    const struct vmb_arrangement *arrangement = &trial->arrangement;
    for (size_t i = 0; i < arrangement->receive.count; i++) {
        const struct vmb_block *block = &arrangement->receive.block[i];
        if (!block->input && is_defined(trial, block))
            fill_block(trial, &trial->state->receive, *block, true);
    }
    fill_gaps(trial, &trial->state->receive, &arrangement->receive);
    fill_gaps(trial, &trial->state->send, &arrangement->send);
    fill_inputs(trial);
}

static bool check_unchanged(const struct vmb_trial *trial, const struct vmb_buffer *buffer,
                            struct vmb_block block, const char *what)
{
    struct vmb_user_operands operands;
    struct vmb_pattern pattern = pattern_of(trial, &block, &operands);
    if (buffer == &trial->state->receive)
        pattern = vmb_poison_for(pattern);
    return vmb_check(region_of(trial, buffer, &block), &pattern, what, trial->verdict);
}

static bool check_gaps(const struct vmb_trial *trial, const struct vmb_buffer *buffer,
                       const struct vmb_blocks *blocks, const char *what)
{
    for (size_t i = 0; blocks->has_gaps && i < blocks->count; i++) {
        if (!check_unchanged(trial, buffer, gap_before(trial, &blocks->block[i]), what))
            return false;
    }
    return true;
}

static bool check_reduced(const struct vmb_trial *trial, const struct vmb_block *block)
{
    struct vmb_user_operands operands = {0};
    const struct vmb_pattern pattern = pattern_of(trial, block, &operands);
    const struct vmb_region region = region_of(trial, &trial->state->receive, block);
    if (!has_own_patterns(trial))
        return vmb_check_reduction(region, &pattern, "receive buffer", trial->verdict);
    if (!block->input)
        operands.hole = ~operands.hole; /* as the poison left it */
    if (vmb_check(region, &pattern, "receive buffer, in 64-bit words", trial->verdict))
        return true;
    struct vmb_mismatch *mismatch = &trial->verdict->mismatch;
    vmb_describe_user_word(&operands, region.first + (uint64_t)mismatch->index, mismatch->inputs,
                           sizeof mismatch->inputs);
    return false;
}

static bool check_moved(const struct vmb_trial *trial, const struct vmb_block *block)
{
    const struct vmb_type *type = trial->item->type;
    const struct vmb_pattern pattern =
        vmb_copy_pattern(type, round_of(trial), block->from, block->to);
    const struct vmb_pattern before =
        block->input ? vmb_copy_pattern(type, pattern.round, block->input->from, block->input->to)
                     : vmb_poison_for(pattern);
    if (vmb_check_with_holes(region_of(trial, &trial->state->receive, block), &pattern,
                             trial->message.layout, &before, "receive buffer", trial->verdict))
        return true;
    struct vmb_mismatch *mismatch = &trial->verdict->mismatch;
    snprintf(mismatch->what, sizeof mismatch->what, "receive buffer, block from rank %d",
             block->from);
    return false;
}

static bool check_buffers(const struct vmb_trial *trial)
{
    const struct vmb_arrangement *arrangement = &trial->arrangement;
    const struct vmb_buffer *send = &trial->state->send, *receive = &trial->state->receive;
    for (size_t i = 0; i < arrangement->receive.count; i++) {
        const struct vmb_block *block = &arrangement->receive.block[i];
        if (is_defined(trial, block) &&
            !(trial->traits & VMB_REDUCES ? check_reduced : check_moved)(trial, block))
            return false;
    }
    for (size_t i = 0; !arrangement->sends_in_place && i < arrangement->send.count; i++) {
        if (!check_unchanged(trial, send, arrangement->send.block[i], "send buffer"))
            return false;
    }
    return check_gaps(trial, receive, &arrangement->receive, "gap in the receive buffer") &&
           check_gaps(trial, send, &arrangement->send, "gap in the send buffer") &&
           vmb_check_guards(receive, "receive buffer", trial->verdict) &&
           vmb_check_guards(send, "send buffer", trial->verdict);
}

void vmb_contents_check(const struct vmb_trial *trial)
{
    struct vmb_verdict *verdict = trial->verdict;
    if (verdict->outcome == VMB_FAILED)
        return;
    verdict->checked_calls++;
    vmb_verdict_pass(verdict, 0);
    if (check_buffers(trial))
        return;
    struct vmb_mismatch *mismatch = &verdict->mismatch;
    const size_t length = strlen(mismatch->what);
    mismatch->round = trial->calls;
    if (trial->traits & VMB_ROOTED)
        snprintf(mismatch->what + length, sizeof mismatch->what - length, ", root %d",
                 trial->place.root);
}
