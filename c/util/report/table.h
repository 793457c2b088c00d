/* One row of OMB's table. Each cell knows its title, so a row can print its own heading. */
#pragma once

#include "base/text.h"

#include <stdint.h>

#define VMB_COLUMN_WIDTH 18

/* Starts zeroed. */
struct vmb_row {
    struct vmb_text titles, values;
};

/* The left-aligned first column: "# Size". */
void vmb_row_key(struct vmb_row *row, const char *title, uint64_t key);
void vmb_row_figure(struct vmb_row *row, const char *title, double figure);
void vmb_row_cell(struct vmb_row *row, const char *title, int width, const char *format, ...)
    VMB_PRINTF(4);
void vmb_row_free(struct vmb_row *row);
