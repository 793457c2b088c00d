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

/* A block's two strands, in alternate words. */
struct strands {
    word_vector state[VMB_TERMS], mask[VMB_TERMS];
    word_vector weight, base, flip, padding;
};

/* Constants in each expansion of the loop, which leaves it free of branches and of idle work. */
struct shape {
    enum access access;
    enum vmb_lane lane;
    int terms;
    bool is_weighted, xors;
};

/* Stores, or returns the bits in which `memory` differs. */
VECTOR_INLINE uint64_t run_loop(const struct vmb_word_recipe *recipe, const struct strands *strands,
                                size_t vectors, char *memory, struct shape shape)
{
    struct strands in = *strands;
    word_vector differences = {0};
    const enum access access = shape.access;
    const uint64_t invert = recipe->invert;
    const double origin = recipe->origin;
    const float float_origin = (float)origin;
    if (shape.lane == VMB_LANE_BITS)
        in.flip ^= invert;
#pragma GCC unroll 2
    for (size_t i = 0; i < vectors; i++) {
        word_vector term[VMB_TERMS] = {{0}};
#pragma GCC unroll 3
        for (int t = 0; t < shape.terms; t++) {
            word_vector product = (word_vector)MULTIPLY_LOW_HALVES(in.state[t], in.state[t] >> 32);
            term[t] = ((product ^ (product >> 32)) + in.state[t]) & in.mask[t];
            in.state[t] += VECTOR_WORDS * VMB_WORD_STEP;
        }
        word_vector word = shape.xors ? term[0] ^ term[1] : term[0];
        if (shape.is_weighted)
            word *= in.weight;
        if (!shape.xors)
            word += term[1] + term[2];
        word = (word + in.base) ^ in.flip;
        if (shape.lane == VMB_LANE_FLOAT)
            word = (word_vector)((float_vector)word - float_origin) ^ invert;
        else if (shape.lane == VMB_LANE_DOUBLE)
            word = (word_vector)((double_vector)word - origin) ^ invert;
        if (access != STORE_PAST_CACHES) /* in a refill, a store fetches the next block */
            __builtin_prefetch((const void *)((uintptr_t)memory + i * VECTOR_BYTES +
                                              (access == STORE ? 2 : 1) * PREFETCH_BYTES));
        if (access == STORE_PAST_CACHES) {
            STREAM((void *)(memory + i * VECTOR_BYTES), word);
        } else if (access == STORE) {
            memcpy(memory + i * VECTOR_BYTES, &word, VECTOR_BYTES);
        } else {
            word_vector found;
            memcpy(&found, memory + i * VECTOR_BYTES, VECTOR_BYTES);
            differences |= found ^ word;
        }
    }
    uint64_t difference = 0;
    differences &= ~in.padding;
    for (unsigned i = 0; i < VECTOR_WORDS; i++)
        difference |= differences[i];
    return difference;
}

#define ALTERNATE(field) ((is_second & (pair[0].field ^ pair[1].field)) ^ pair[0].field)

/* `pair` has the strand of the word `first`, and that of the next. */
VECTOR_INLINE uint64_t run_block(const struct vmb_word_recipe *recipe,
                                 const struct vmb_strand pair[2], uint64_t first, size_t vectors,
                                 char *memory, enum access access)
{
    static const uint64_t numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    word_vector number;
    memcpy(&number, numbers, sizeof number);
    const word_vector is_second = 0 - (number & 1);
    const word_vector start = number * VMB_WORD_STEP + first * VMB_WORD_STEP;
    struct strands strands; /* no initializer: clearing it would slow every block */
    strands.weight = ALTERNATE(weight);
    strands.base = ALTERNATE(base);
    strands.flip = ALTERNATE(flip);
    strands.padding =
        (is_second & recipe->padding[(first + 1) % 2]) | (~is_second & recipe->padding[first % 2]);
#pragma GCC unroll 3
    for (int t = 0; t < VMB_TERMS; t++) {
        strands.state[t] = ALTERNATE(key[t]) + start;
        strands.mask[t] = ALTERNATE(mask[t]);
    }
    const int terms = pair[0].terms > pair[1].terms ? pair[0].terms : pair[1].terms;
    const bool is_weighted = pair[0].weight != 1 || pair[1].weight != 1;
#define RUN_IN(lane, ...)                                                                          \
    run_loop(recipe, &strands, vectors, memory, (struct shape){access, lane, __VA_ARGS__})
#define RUN(...)                                                                                   \
    (recipe->lane == VMB_LANE_BITS    ? RUN_IN(VMB_LANE_BITS, __VA_ARGS__, false)                  \
     : recipe->lane == VMB_LANE_FLOAT ? RUN_IN(VMB_LANE_FLOAT, __VA_ARGS__, false)                 \
                                      : RUN_IN(VMB_LANE_DOUBLE, __VA_ARGS__, false))
    if (terms <= 1)
        return is_weighted ? RUN(1, true) : RUN(1, false);
    if (recipe->rule.kind == VMB_RULE_XOR)
        return is_weighted ? RUN_IN(VMB_LANE_BITS, 2, true, true)
                           : RUN_IN(VMB_LANE_BITS, 2, false, true);
    if (terms == 2)
        return is_weighted ? RUN(2, true) : RUN(2, false);
    return RUN(3, true);
}

VECTOR_INLINE uint64_t run_words(const struct vmb_word_recipe *recipe, uint64_t first,
                                 uint64_t count, char *memory, enum access access)
{
    uint64_t difference = 0;
    for (const uint64_t end = first + count; first < end;) {
        const uint64_t block_end = vmb_block_end(first, end);
        const struct vmb_strand pair[2] = {vmb_strand_of(recipe, first),
                                           vmb_strand_of(recipe, first ^ 1)};
        const size_t vectors = (block_end - first) / VECTOR_WORDS;
        difference |= run_block(recipe, pair, first, vectors, memory, access);
        memory += vectors * VECTOR_BYTES;
        first += vectors * VECTOR_WORDS;
        for (int i = 0; first < block_end; i++, first++, memory += 8) {
            const uint64_t word = vmb_word(recipe, &pair[i % 2], first);
            uint64_t found = word;
            if (access != COMPARE)
                memcpy(memory, &word, sizeof word);
            else
                memcpy(&found, memory, sizeof found);
            difference |= (found ^ word) & ~recipe->padding[first % 2];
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
