/* Shows that the checks can fail. On a GPU they rest on kernels and copies that no test has run on
 * the hardware at hand. */
#pragma once

#include "check/region.h"

/* The buffer holds the pattern. True if it passes, and then fails for each of some wrong bytes. */
bool vmb_finds_planted_bytes(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern);

/* Does that in a buffer of its own, and otherwise sets the workspace's error. */
void vmb_test_checks(struct vmb_workspace *workspace);
