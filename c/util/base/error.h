/* Exit statuses, and the error value that carries one up to the driver. */
#pragma once

#include <stdbool.h>

enum vmb_status {
    VMB_OK = 0,
    VMB_INVALID = 1,
    VMB_USAGE = 2,
    VMB_RUNTIME = 3,
    VMB_TIMEOUT = 4,
    VMB_UNSUPPORTED = 77,
};

#define VMB_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define VMB_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

struct vmb_error {
    enum vmb_status status;
    char message[1536];
};

/* Keeps the first failure, since later ones are its consequences. Always returns false. */
bool vmb_fail(struct vmb_error *error, enum vmb_status status, const char *format, ...)
    VMB_PRINTF(3);

/* One write to stderr, so that the lines of several ranks do not interleave. */
void vmb_diagnose(const char *program, const char *format, ...) VMB_PRINTF(2);
