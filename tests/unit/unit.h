/* cmocka with the headers that it needs first, and a seeded generator for property tests. */
#ifndef VMB_TESTS_UNIT_H
#define VMB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "data/words.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

static inline uint64_t draw(uint64_t *seed)
{
    return vmb_mix(*seed += VMB_WORD_STEP);
}

static inline uint64_t draw_below(uint64_t *seed, uint64_t limit)
{
    return draw(seed) % limit;
}

#endif
