/* Text files of two whole numbers a line, as editors and spreadsheets save them. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct vmb_pair {
    uint64_t first, second;
    uint64_t line; /* from 1 */
};

/* In the file's order. */
struct vmb_pair_list {
    struct vmb_pair *pair;
    size_t count, capacity;
};

/* The names are those of the columns, as in "source" and "destination". A file without a pair is
 * an error. Every error is bad usage, and leaves `pairs` empty. */
bool vmb_read_pair_file(const char *path, const char *first_name, const char *second_name,
                        struct vmb_pair_list *pairs, struct vmb_error *error);
void vmb_pair_list_free(struct vmb_pair_list *pairs);

/* For any text file of a user. Stops at the first line for which `read` returns false. */
typedef bool vmb_line_reader(void *context, char *line, uint64_t number);
bool vmb_read_lines(const char *path, vmb_line_reader *read, void *context,
                    struct vmb_error *error);
/* Bad usage, as "'FILE', line N: ...". Always returns false. */
bool vmb_fail_at_line(struct vmb_error *error, const char *path, uint64_t line, const char *format,
                      ...) VMB_PRINTF(4);
