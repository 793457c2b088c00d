#include "data/word_loops.h"

#include "config.h"

#ifdef HAVE_TARGET_AVX512DQ
#include <immintrin.h>

#define VECTOR_BYTES 64
#define VECTOR_TARGET __attribute__((target("avx512dq")))
#define MULTIPLY_LOW_HALVES(a, b) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#define STREAM(to, vector) _mm512_stream_si512(to, (__m512i)(vector))
#define FINISH_STREAM _mm_sfence
#include "data/word_loops_body.h"

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512dq");
}

const struct vmb_word_loops vmb_avx512_loops = {"avx512", has_avx512, write_words, match_words};
#endif
