/* Floating-point numbers by their fields, for float, double and any long double. */
#pragma once

#include "data/mix.h"
#include "data/types.h"

#include <float.h>
#include <math.h>

struct vmb_real_format {
    unsigned digits; /* of the mantissa, with its leading one; at most 64 */
    unsigned exponent_bits;
    int largest_exponent;
};

/* Bits beyond a field's width do not count. */
struct vmb_real_fields {
    bool is_negative;
    uint64_t exponent, fraction;
};

static inline struct vmb_real_format vmb_real_format(const struct vmb_type *type)
{
    if (type->number_size == sizeof(float))
        return (struct vmb_real_format){FLT_MANT_DIG, 8, FLT_MAX_EXP};
    if (type->number_size == sizeof(double) || LDBL_MAX_EXP == DBL_MAX_EXP)
        return (struct vmb_real_format){DBL_MANT_DIG, 11, DBL_MAX_EXP};
    return (struct vmb_real_format){64, 15, LDBL_MAX_EXP};
}

/* For a normal number. */
static inline long double vmb_real_from(struct vmb_real_format format,
                                        struct vmb_real_fields fields)
{
    const uint64_t leading = UINT64_C(1) << (format.digits - 1);
    const int exponent = (int)(fields.exponent & vmb_low_bits(format.exponent_bits));
    const long double size = ldexpl((long double)(leading | (fields.fraction & (leading - 1))),
                                    exponent - format.largest_exponent - (int)format.digits + 2);
    return fields.is_negative ? -size : size;
}
