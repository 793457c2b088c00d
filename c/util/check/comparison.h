/* Compares on the host, element by element where it must, and says what is wrong. */
#pragma once

#include "check/region.h"

/* With a layout, `holes` is what lies between its data. */
struct vmb_expectation {
    const struct vmb_pattern *pattern, *holes;
    const struct vmb_layout *layout;
};

bool vmb_compare_on_host(struct vmb_region region, struct vmb_expectation expected,
                         const char *what, struct vmb_verdict *verdict);
/* `offset` is that of the guard. */
bool vmb_compare_guard_on_host(const struct vmb_buffer *buffer, int64_t offset, const char *what,
                               struct vmb_verdict *verdict);
/* A comparison found a difference that a second one did not. */
void vmb_report_late_data(const char *what, struct vmb_verdict *verdict);
