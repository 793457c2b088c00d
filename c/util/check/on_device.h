/* Turns regions into pieces of the workspace's batch, for kernels to fill or compare. */
#pragma once

#include "check/comparison.h"

/* False, with nothing added, for a pattern that only the host can work out. */
bool vmb_add_region(struct vmb_region region, struct vmb_expectation expected);
void vmb_add_guards(const struct vmb_buffer *buffer);
