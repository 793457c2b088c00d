/* Fills part of a buffer with a pattern, or compares every element of it with one. */
#pragma once

#include "check/verdict.h"
#include "data/layout.h"
#include "data/pattern.h"
#include "memory/buffer.h"

/* The pattern's elements [first, first + count), at `offset` bytes into the buffer. */
struct vmb_region {
    const struct vmb_buffer *buffer;
    uint64_t offset;
    uint64_t first, count;
};

/* The whole of the buffer that is in use. */
struct vmb_region vmb_whole(const struct vmb_buffer *buffer, const struct vmb_type *type);

void vmb_fill(struct vmb_region region, const struct vmb_pattern *pattern);
/* Poisons what was filled with `pattern`. The end goes first: a transfer still running is not there
 * yet. */
void vmb_overwrite(struct vmb_region region, const struct vmb_pattern *pattern);

/* `what` names the region in a failure: "receive buffer". */
bool vmb_check(struct vmb_region region, const struct vmb_pattern *pattern, const char *what,
               struct vmb_verdict *verdict);

/* For a derived type: `pattern` in the data and `holes` between. The layout's offsets count from
 * the start of the region. With no layout this is vmb_check(). */
bool vmb_check_with_holes(struct vmb_region region, const struct vmb_pattern *pattern,
                          const struct vmb_layout *layout, const struct vmb_pattern *holes,
                          const char *what, struct vmb_verdict *verdict);

bool vmb_check_guards(const struct vmb_buffer *buffer, const char *what,
                      struct vmb_verdict *verdict);
