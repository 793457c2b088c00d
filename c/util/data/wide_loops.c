/* Long doubles: the vector loops make a block of doubles, and these widen it. */
#include "data/word_loops.h"

#include <string.h>

#define PREFETCH_BYTES 2048

/* Stores, or returns the bits in which `memory` differs. */
static inline __attribute__((always_inline)) uint64_t
run_words(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count, char *memory,
          bool stores)
{
    const struct vmb_word_recipe wide = *recipe; /* which no store can alias */
    struct vmb_word_recipe narrow = wide;
    uint64_t block[VMB_BLOCK_WORDS], difference = 0;
    narrow.widening = VMB_NARROW;
    narrow.invert = 0;
    for (const uint64_t end = first + count; first < end;) {
        const uint64_t start = first / 2, stop = vmb_block_end(start, (end + 1) / 2);
        vmb_word_loops()->write(&narrow, start, stop - start, block);
        for (uint64_t i = start; i < stop; i++) {
            __builtin_prefetch((const void *)((uintptr_t)memory + PREFETCH_BYTES));
#pragma GCC unroll 2
            for (uint64_t half = 0; half < 2; half++) {
                const uint64_t index = 2 * i + half;
                if (index < first || index >= end)
                    continue;
                const uint64_t word = vmb_wide_word(&wide, block[i - start], index) ^ wide.invert;
                uint64_t found = word;
                if (stores)
                    memcpy(memory, &word, sizeof word);
                else
                    memcpy(&found, memory, sizeof found);
                difference |= (found ^ word) & ~wide.padding[index % 4];
                memory += sizeof word;
            }
        }
        first = 2 * stop;
    }
    return difference;
}

static void write_words(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                        void *to)
{
    run_words(recipe, first, count, to, true);
}

static bool match_words(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                        const void *from)
{
    return run_words(recipe, first, count, (char *)from, false) == 0;
}

const struct vmb_word_loops *vmb_loops_for(const struct vmb_word_recipe *recipe)
{
    static const struct vmb_word_loops wide = {
        .name = "long double", .write = write_words, .match = match_words};
    return recipe->widening == VMB_NARROW ? vmb_word_loops() : &wide;
}
