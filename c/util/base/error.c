#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool vmb_fail(struct vmb_error *error, enum vmb_code code, const char *format, ...)
{
    if (error->code != VMB_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return false;
}

void vmb_diagnose(const char *program, const char *format, ...)
{
    char line[4096]; /* PIPE_BUF on Linux: the longest write that stays whole */
    snprintf(line, sizeof line, "%.100s: ", program);
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    ssize_t written = write(STDERR_FILENO, line, length);
    (void)written; /* there is nowhere left to report a failure */
}
