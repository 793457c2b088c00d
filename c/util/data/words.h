/* The definition of a pattern's bulk, eight bytes at a time. C, CUDA and HIP all compile it. */
#pragma once

#include "data/strands.h"

/* A block has two strands, its even words and its odd ones, so that even a short stretch of a
 * message shows more than one rank's part in a reduction. */
#define VMB_BLOCK_WORDS 512

enum vmb_lane {
    VMB_LANE_BITS,
    VMB_LANE_FLOAT,
    VMB_LANE_DOUBLE
};

struct vmb_word_recipe {
    struct vmb_strand_rule rule;
    enum vmb_lane lane; /* in sums and products of reals, the word is read as an offset from... */
    double origin;      /* ...this */
    uint64_t invert;    /* all ones for poison */
};

/* The same for all words of one block and parity. */
VMB_EVERYWHERE struct vmb_strand vmb_strand_of(const struct vmb_word_recipe *recipe, uint64_t index)
{
    return vmb_strand_number(&recipe->rule, index / VMB_BLOCK_WORDS * 2 + index % 2);
}

VMB_EVERYWHERE uint64_t vmb_term(const struct vmb_strand *strand, int term, uint64_t index)
{
    if (term >= strand->terms)
        return 0;
    return vmb_scramble(strand->key[term] + index * VMB_WORD_STEP) & strand->mask[term];
}

/* The host's vector loops are tested against this. */
VMB_EVERYWHERE uint64_t vmb_word(const struct vmb_word_recipe *recipe,
                                 const struct vmb_strand *strand, uint64_t index)
{
    union {
        uint64_t bits;
        float floats[2];
        double real;
    } word;
    const uint64_t first = vmb_term(strand, 0, index), second = vmb_term(strand, 1, index);
    word.bits = recipe->rule.kind == VMB_RULE_XOR ? strand->weight * (first ^ second)
                                                  : strand->weight * first + second;
    word.bits = (strand->base + word.bits + vmb_term(strand, 2, index)) ^ strand->flip;
    if (recipe->lane == VMB_LANE_FLOAT) {
        word.floats[0] -= (float)recipe->origin;
        word.floats[1] -= (float)recipe->origin;
    } else if (recipe->lane == VMB_LANE_DOUBLE) {
        word.real -= recipe->origin;
    }
    return word.bits ^ recipe->invert;
}

/* For a word on its own. */
VMB_EVERYWHERE uint64_t vmb_word_at(const struct vmb_word_recipe *recipe, uint64_t index)
{
    const struct vmb_strand strand = vmb_strand_of(recipe, index);
    return vmb_word(recipe, &strand, index);
}
