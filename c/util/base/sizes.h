/* 64-bit sizes: parsing, printing, and arithmetic that saturates instead of wrapping. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* 4096, 4k, 256MiB, 2G, 1T or 2^20, up to 2^63 - 1. Every suffix is a power of 1024. */
bool vmb_parse_size(const char *text, uint64_t *size, struct vmb_error *error);
/* Plain decimal digits, from `lowest` to `highest`. */
bool vmb_parse_number(const char *text, uint64_t lowest, uint64_t highest, uint64_t *number,
                      struct vmb_error *error);
bool vmb_parse_seconds(const char *text, double *seconds, struct vmb_error *error);

struct vmb_size_text {
    char chars[24];
};

/* For messages: "1.5 GiB". */
struct vmb_size_text vmb_readable_size(uint64_t bytes);

/* A saturated result is UINT64_MAX, which no memory check lets through. */
static inline uint64_t vmb_size_sum(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t vmb_size_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t vmb_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t vmb_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}
