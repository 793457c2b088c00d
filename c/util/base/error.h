/* The error value that goes up to the driver. */
#pragma once

#include "base/codes.h"

#include <stdbool.h>

#define VMB_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define VMB_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

struct vmb_error {
    enum vmb_code code;
    char message[1536];
};

/* Keeps the first failure, since later ones are its consequences. Always returns false. */
bool vmb_fail(struct vmb_error *error, enum vmb_code code, const char *format, ...) VMB_PRINTF(3);

/* One write to stderr, so that the lines of several ranks do not interleave. */
void vmb_diagnose(const char *program, const char *format, ...) VMB_PRINTF(2);
