/* Text files of two whole numbers a line, as editors and spreadsheets save them. */
#pragma once

#include "base/files.h"
#include "base/heading.h"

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

/* A file without a pair is an error. Every error is bad usage, and leaves `pairs` empty. */
bool vmb_read_pair_file(const char *path, const struct vmb_column columns[2],
                        struct vmb_pair_list *pairs, struct vmb_error *error);
void vmb_pair_list_free(struct vmb_pair_list *pairs);
