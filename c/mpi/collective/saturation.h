/* Tells 8- and 16-bit sums that saturate, which the standard leaves open, from wrong ones. */
#pragma once

#include "check/region.h"

/* vmb_check(), except that with --wrap a result that only saturation changed is a warning. */
bool vmb_check_reduction(struct vmb_region region, const struct vmb_pattern *pattern,
                         const char *what, struct vmb_verdict *verdict);
