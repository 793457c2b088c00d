/* The loops that every processor of the build's architecture runs, and the choice among all. */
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

static bool always(void)
{
    return true;
}

const struct vmb_word_loops vmb_baseline_loops = {BASELINE, always, write_words, match_words};

const struct vmb_word_loops *const *vmb_all_word_loops(void)
{
    static const struct vmb_word_loops *const variants[] = {
#ifdef __x86_64__
        &vmb_avx512_loops, &vmb_avx2_loops,
#endif
        &vmb_baseline_loops, NULL};
    return variants;
}

const struct vmb_word_loops *vmb_word_loops(void)
{
    const struct vmb_word_loops *const *variant = vmb_all_word_loops();
    while (*variant != &vmb_baseline_loops && !(*variant)->is_usable())
        variant++;
    return *variant;
}
