#include "data/word_loops.h"

#include "config.h"

#ifdef HAVE_TARGET_AVX2
#include <immintrin.h>

#define VECTOR_BYTES 32
#define VECTOR_TARGET __attribute__((target("avx2")))
#define MULTIPLY_LOW_HALVES(a, b) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#define STREAM(to, vector) _mm256_stream_si256(to, (__m256i)(vector))
#define FINISH_STREAM _mm_sfence
#include "data/word_loops_body.h"

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}

const struct vmb_word_loops vmb_avx2_loops = {"avx2", has_avx2, write_words, match_words};
#endif
