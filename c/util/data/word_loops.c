/* The loops that every processor of the build's architecture runs, and the choice among all. */
#include "data/word_loops.h"

#include "base/sizes.h"
#include "config.h"

#include <string.h>

static bool always(void)
{
    return true;
}

static void write_plainly(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                          void *to)
{
    struct vmb_strand strands[2];
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t index = first + i;
        if (i < 2 || index % VMB_BLOCK_WORDS < 2)
            strands[index % 2] = vmb_strand_of(recipe, index);
        const uint64_t word = vmb_word(recipe, &strands[index % 2], index);
        memcpy((char *)to + i * sizeof word, &word, sizeof word);
    }
}

static bool match_plainly(const struct vmb_word_recipe *recipe, uint64_t first, uint64_t count,
                          const void *from)
{
    uint64_t expected[VMB_BLOCK_WORDS], difference = 0;
    for (uint64_t done = 0; done < count; done += VMB_BLOCK_WORDS) {
        const uint64_t words = vmb_min(count - done, VMB_BLOCK_WORDS);
        write_plainly(recipe, first + done, words, expected);
        for (uint64_t i = 0, found = 0; i < words; i++) {
            memcpy(&found, (const char *)from + 8 * (done + i), sizeof found);
            difference |= (found ^ expected[i]) & ~recipe->padding[(first + done + i) % 4];
        }
    }
    return difference == 0;
}

static const struct vmb_word_loops plain_loops = {"plain C", always, write_plainly, match_plainly};

#ifdef HAVE_VECTOR_TYPES
#if defined(__x86_64__)
#include <emmintrin.h>
#define BASELINE "sse2"
#define MULTIPLY_LOW_HALVES(a, b) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#define STREAM(to, vector) _mm_stream_si128(to, (__m128i)(vector))
#define FINISH_STREAM _mm_sfence
#elif defined(__aarch64__)
#include <arm_neon.h>
#define BASELINE "neon"
#define MULTIPLY_LOW_HALVES(a, b) vmull_u32(vmovn_u64((uint64x2_t)(a)), vmovn_u64((uint64x2_t)(b)))
#else
#define BASELINE "generic"
#define MULTIPLY_LOW_HALVES(a, b) (((a)&UINT32_MAX) * ((b)&UINT32_MAX))
#endif

#ifndef STREAM /* Arm cores notice long runs of stores by themselves */
#define STREAM(to, vector) memcpy(to, &(vector), sizeof(vector))
#define FINISH_STREAM()
#endif

#define VECTOR_BYTES 16
#define VECTOR_TARGET
#include "data/word_loops_body.h"

static const struct vmb_word_loops baseline_loops = {BASELINE, always, write_words, match_words};
#endif

const struct vmb_word_loops *const *vmb_all_word_loops(void)
{
    static const struct vmb_word_loops *const variants[] = {
#ifdef HAVE_TARGET_AVX512DQ
        &vmb_avx512_loops,
#endif
#ifdef HAVE_TARGET_AVX2
        &vmb_avx2_loops,
#endif
#ifdef HAVE_VECTOR_TYPES
        &baseline_loops,
#endif
        &plain_loops, NULL};
    return variants;
}

const struct vmb_word_loops *vmb_word_loops(void)
{
    const struct vmb_word_loops *const *variant = vmb_all_word_loops();
    while (*variant != &plain_loops && !(*variant)->is_usable())
        variant++;
    return *variant;
}
