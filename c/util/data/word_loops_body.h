/* vmb_word() on vectors. Include it once, after defining VECTOR_BYTES, VECTOR_TARGET (a function
 * attribute), MULTIPLY_LOW_HALVES(a, b), and STREAM(to, vector) and FINISH_STREAM() for aligned
 * stores past the caches. It defines write_words() and match_words(). */
#include "data/word_loops.h"

#include "base/sizes.h"

#include <string.h>

#define VECTOR_WORDS (VECTOR_BYTES / 8)
#define VECTOR_INLINE static inline __attribute__((always_inline)) VECTOR_TARGET

typedef uint64_t word_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef float float_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef double double_vector __attribute__((vector_size(VECTOR_BYTES)));

#define PREFETCH_BYTES 2048 /* the hardware's own prefetch stops at the end of each page */

enum access {
    COMPARE,
    STORE,
    STORE_PAST_CACHES
};

/* The roles that are in use in one block, packed to the front. */
struct terms {
    int count;
    uint64_t state[VMB_ROLES], mask[VMB_ROLES];
    uint64_t uses; /* of the last: only the role that all other ranks share has more than one */
    uint64_t base;
};

/* Stores, or returns the bits in which `memory` differs. The last three
 * parameters are constants in each expansion, which leaves the loop free of branches. */
VECTOR_INLINE uint64_t run_loop(const struct vmb_word_recipe *recipe, const struct terms *terms,
                                size_t vectors, char *memory, enum access access, int term_count,
                                bool scaled)
{
    static const uint64_t lane_steps[8] = {0,
                                           VMB_WORD_STEP,
                                           2 * VMB_WORD_STEP,
                                           3 * VMB_WORD_STEP,
                                           4 * VMB_WORD_STEP,
                                           5 * VMB_WORD_STEP,
                                           6 * VMB_WORD_STEP,
                                           7 * VMB_WORD_STEP};
    word_vector steps, differences = {0};
    memcpy(&steps, lane_steps, sizeof steps);
    word_vector state[VMB_ROLES] = {steps + terms->state[0], steps + terms->state[1],
                                    steps + terms->state[2]};
    const struct terms in = *terms;
    const uint64_t flip = recipe->flip, invert = recipe->invert;
    const enum vmb_lane lane = recipe->lane;
    const double origin = recipe->origin;
    const float float_origin = (float)origin;
    for (size_t i = 0; i < vectors; i++) {
        word_vector word = (word_vector){0} + in.base;
#pragma GCC unroll 3
        for (int term = 0; term < term_count; term++) {
            word_vector product = (word_vector)MULTIPLY_LOW_HALVES(state[term], state[term] >> 32);
            word_vector bits = ((product ^ (product >> 32)) + state[term]) & in.mask[term];
            word += scaled && term == term_count - 1 ? bits * in.uses : bits;
            state[term] += VECTOR_WORDS * VMB_WORD_STEP;
        }
        word ^= flip;
        if (lane == VMB_LANE_FLOAT)
            word = (word_vector)((float_vector)word - float_origin);
        else if (lane == VMB_LANE_DOUBLE)
            word = (word_vector)((double_vector)word - origin);
        word ^= invert;
        if (access == STORE_PAST_CACHES) {
            STREAM((void *)(memory + i * VECTOR_BYTES), word);
        } else if (access == STORE) {
            memcpy(memory + i * VECTOR_BYTES, &word, VECTOR_BYTES);
        } else {
            word_vector found;
            __builtin_prefetch(
                (const void *)((uintptr_t)memory + i * VECTOR_BYTES + PREFETCH_BYTES));
            memcpy(&found, memory + i * VECTOR_BYTES, VECTOR_BYTES);
            differences |= found ^ word;
        }
    }
    uint64_t difference = 0;
    for (unsigned i = 0; i < VECTOR_WORDS; i++)
        difference |= differences[i];
    return difference;
}

VECTOR_INLINE uint64_t run_block(const struct vmb_word_recipe *recipe,
                                 const struct vmb_word_block *block, uint64_t first, size_t vectors,
                                 char *memory, enum access access)
{
    struct terms terms = {.base = block->base, .uses = 1};
    for (int role = 0; role < VMB_ROLES; role++) {
        if (block->uses[role] == 0)
            continue;
        terms.state[terms.count] = recipe->key[role] + first * VMB_WORD_STEP;
        terms.mask[terms.count++] = recipe->mask[role];
        terms.uses = block->uses[role];
    }
    if (terms.count <= 1 && terms.uses == 1)
        return run_loop(recipe, &terms, vectors, memory, access, 1, false);
    if (terms.count == 2 && terms.uses == 1)
        return run_loop(recipe, &terms, vectors, memory, access, 2, false);
    if (terms.count == 1)
        return run_loop(recipe, &terms, vectors, memory, access, 1, true);
    if (terms.count == 2)
        return run_loop(recipe, &terms, vectors, memory, access, 2, true);
    return run_loop(recipe, &terms, vectors, memory, access, 3, true);
}

VECTOR_INLINE uint64_t run_words(const struct vmb_word_recipe *recipe, uint64_t first,
                                 uint64_t count, char *memory, enum access access)
{
    uint64_t difference = 0;
    for (const uint64_t end = first + count; first < end;) {
        const struct vmb_word_block block = vmb_word_block(recipe, first / VMB_BLOCK_WORDS);
        const uint64_t block_end = vmb_min(end, (first / VMB_BLOCK_WORDS + 1) * VMB_BLOCK_WORDS);
        const size_t vectors = (block_end - first) / VECTOR_WORDS;
        difference |= run_block(recipe, &block, first, vectors, memory, access);
        memory += vectors * VECTOR_BYTES;
        for (first += vectors * VECTOR_WORDS; first < block_end; first++, memory += 8) {
            const uint64_t word = vmb_word(recipe, &block, first);
            if (access != COMPARE)
                memcpy(memory, &word, sizeof word);
            else
                difference |= memcmp(memory, &word, sizeof word) != 0;
        }
    }
    return difference;
}

VECTOR_TARGET static void write_words(const struct vmb_word_recipe *recipe, uint64_t first,
                                      uint64_t count, void *to)
{
    /* Every block then starts on a whole vector too. */
    const bool is_aligned = (uintptr_t)to % VECTOR_BYTES == 0 && first % VECTOR_WORDS == 0;
    if (count < VMB_STREAMED_WORDS || !is_aligned) {
        run_words(recipe, first, count, to, STORE);
        return;
    }
    run_words(recipe, first, count, to, STORE_PAST_CACHES);
    FINISH_STREAM();
}

VECTOR_TARGET static bool match_words(const struct vmb_word_recipe *recipe, uint64_t first,
                                      uint64_t count, const void *from)
{
    return run_words(recipe, first, count, (char *)from, COMPARE) == 0;
}
