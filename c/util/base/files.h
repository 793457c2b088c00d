/* The user's files: those that a command reads, and those that it writes. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

/* Stops at the first line for which `read` returns false. The file counts as an input. */
typedef bool vmb_line_reader(void *context, char *line, uint64_t number);
bool vmb_read_lines(const char *path, vmb_line_reader *read, void *context,
                    struct vmb_error *error);
/* Bad usage, as "'FILE', line N: ...". Always returns false. */
bool vmb_fail_at_line(struct vmb_error *error, const char *path, uint64_t line, const char *format,
                      ...) VMB_PRINTF(4);

/* For an input that another rank reads, or that is read later. */
void vmb_note_input(const char *path);
/* Replaces the file, unless it is an input of this process under any name. NULL on an error. */
FILE *vmb_create_file(const char *path, struct vmb_error *error);
