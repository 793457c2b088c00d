#include "base/sizes.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Returns what follows the digits, or NULL when there are none. */
static const char *read_digits(const char *text, uint64_t *number)
{
    if (!isdigit((unsigned char)*text))
        return NULL;
    for (*number = 0; isdigit((unsigned char)*text); text++)
        *number = vmb_size_sum(vmb_size_product(*number, 10), (uint64_t)(*text - '0'));
    return text;
}

static bool apply_exponent(const char *text, uint64_t *size)
{
    uint64_t exponent = 0;
    const char *rest = read_digits(text, &exponent);
    if (!rest || *rest != '\0')
        return false;
    uint64_t base = *size;
    *size = 1;
    for (uint64_t i = 0; i < vmb_min(exponent, 64); i++)
        *size = vmb_size_product(*size, base);
    return true;
}

static bool apply_unit(const char *unit, uint64_t *size)
{
    static const char prefixes[] = "kmgtpe";
    unit += strspn(unit, " ");
    if (*unit == '\0' || strcasecmp(unit, "b") == 0)
        return true;
    const char *prefix = strchr(prefixes, tolower((unsigned char)*unit++));
    if (!prefix)
        return false;
    *size = vmb_size_product(*size, UINT64_C(1) << (10 * (prefix - prefixes + 1)));
    return *unit == '\0' || strcasecmp(unit, "b") == 0 || strcasecmp(unit, "ib") == 0 ||
           strcasecmp(unit, "i") == 0;
}

bool vmb_parse_size(const char *text, uint64_t *size, struct vmb_error *error)
{
    const char *rest = read_digits(text, size);
    if (!rest || !(*rest == '^' ? apply_exponent(rest + 1, size) : apply_unit(rest, size)))
        return vmb_fail(error, VMB_USAGE,
                        "'%s' is not a size; write a whole number such as 4096, 4k, 256MiB or 2^20",
                        text);
    if (*size > INT64_MAX)
        return vmb_fail(error, VMB_USAGE, "'%s' is too large; sizes end at 2^63 - 1", text);
    return true;
}

bool vmb_parse_number(const char *text, uint64_t lowest, uint64_t highest, uint64_t *number,
                      struct vmb_error *error)
{
    const char *rest = read_digits(text, number);
    if (rest && *rest == '\0' && *number >= lowest && *number <= highest)
        return true;
    return vmb_fail(error, VMB_USAGE, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                    text, lowest, highest);
}

bool vmb_parse_seconds(const char *text, double *seconds, struct vmb_error *error)
{
    char *rest = NULL;
    *seconds = strtod(text, &rest);
    if (rest != text && (*rest == '\0' || strcasecmp(rest, "s") == 0) && isfinite(*seconds) &&
        *seconds >= 0)
        return true;
    return vmb_fail(error, VMB_USAGE, "'%s' is not a number of seconds, such as 30 or 0.5", text);
}

struct vmb_size_text vmb_readable_size(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    struct vmb_size_text text;
    snprintf(text.chars, sizeof text.chars, "%.*f %s", unit ? 1 : 0, value, units[unit]);
    return text;
}
