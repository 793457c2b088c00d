#include "report/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define KEY_WIDTH 10

void vmb_row_key(struct vmb_row *row, const char *title, uint64_t key)
{
    vmb_text_add(&row->titles, "%-*s", KEY_WIDTH, title);
    vmb_text_add(&row->values, "%-*" PRIu64, KEY_WIDTH, key);
}

void vmb_row_figure(struct vmb_row *row, const char *title, double figure)
{
    vmb_row_cell(row, title, VMB_COLUMN_WIDTH, "%.2f", figure);
}

void vmb_row_cell(struct vmb_row *row, const char *title, int width, const char *format, ...)
{
    char value[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    vmb_text_add(&row->titles, "%*s", width, title);
    /* A value that fills its column must not run into the one before. */
    vmb_text_add(&row->values, "%s%*s", (int)strlen(value) >= width ? " " : "", width, value);
}

void vmb_row_free(struct vmb_row *row)
{
    vmb_text_free(&row->titles);
    vmb_text_free(&row->values);
}
