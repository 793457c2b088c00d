/* The hashes behind all data. C, CUDA and HIP all compile this. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define VMB_EVERYWHERE static inline __host__ __device__
#else
#define VMB_EVERYWHERE static inline __attribute__((always_inline, unused))
#endif

#define VMB_WORD_STEP UINT64_C(0x9e3779b97f4a7c15) /* 2^64 / golden ratio */

VMB_EVERYWHERE uint64_t vmb_mix(uint64_t x)
{
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    x = (x ^ (x >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return x ^ (x >> 32);
}

/* The `index`th number of the series that `key` names. */
VMB_EVERYWHERE uint64_t vmb_hash(uint64_t key, uint64_t index)
{
    return vmb_mix(key + (index + 1) * VMB_WORD_STEP);
}

/* Scrambles key + index * VMB_WORD_STEP with the widest multiply that AVX2 and NEON have. */
VMB_EVERYWHERE uint64_t vmb_scramble(uint64_t state)
{
    uint64_t product = (state & UINT32_MAX) * (state >> 32);
    return (product ^ (product >> 32)) + state;
}

VMB_EVERYWHERE uint64_t vmb_low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}
