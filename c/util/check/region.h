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
void vmb_fill_guards(const struct vmb_buffer *buffer);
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

/* Groups of the calls above, for which a device takes one launch and one wait. Regions that are
 * filled together must not overlap. */
void vmb_fill_together(struct vmb_workspace *workspace, void (*fills)(const void *context),
                       const void *context);
/* `checks` may run twice, and so must have no effect but on `verdict`. */
bool vmb_check_together(struct vmb_workspace *workspace, struct vmb_verdict *verdict,
                        bool (*checks)(const void *context), const void *context);

bool vmb_can_refill(const struct vmb_workspace *workspace);
/* Within a group: vmb_check() and then vmb_fill() with `next`, in one pass over memory. After a
 * failure the region holds some of each. */
bool vmb_check_and_refill(struct vmb_region region, const struct vmb_pattern *pattern,
                          const struct vmb_pattern *next, const char *what,
                          struct vmb_verdict *verdict);
