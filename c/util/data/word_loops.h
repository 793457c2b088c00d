/* The host's fill and compare loops, compiled once for each instruction set and in plain C. */
#ifndef VMB_DATA_WORD_LOOPS_H
#define VMB_DATA_WORD_LOOPS_H

#include "base/sizes.h"
#include "data/words.h"

#include <stddef.h>

/* A fill of 8 MiB or more would not stay in a core's caches, so it saves reading them in first. */
#define VMB_STREAMED_WORDS (UINT64_C(1) << 20)

/* All take the words [first, first + count), in memory of any alignment. */
struct vmb_word_loops {
    const char *name;
    bool (*is_usable)(void);
    void (*write)(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count, void *to);
    bool (*match)(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                  const void *from);
};

static inline uint64_t vmb_block_end(uint64_t first, uint64_t end)
{
    return vmb_min(end, (first / VMB_BLOCK_WORDS + 1) * VMB_BLOCK_WORDS);
}

extern const struct vmb_word_loops vmb_avx512_loops, vmb_avx2_loops;

/* Every variant in this build, widest first, then NULL. */
const struct vmb_word_loops *const *vmb_all_word_loops(void);
/* The widest that this processor runs. Those take narrow recipes only. */
const struct vmb_word_loops *vmb_word_loops(void);
/* wide_loops.c: the loops for any recipe. */
const struct vmb_word_loops *vmb_loops_for(const struct vmb_word_recipe *recipe);

#endif
