/* The --output file: CSV if its name ends in .csv, else JSON Lines. */
#pragma once

#include "base/record.h"

#include <stdio.h>

/* Zeroed, it drops every record. */
struct vmb_output {
    FILE *file;
    const char *path;
    bool is_csv;
};

bool vmb_output_open(struct vmb_output *output, const char *path, struct vmb_error *error);
/* Flushes, so that a killed job keeps its rows, and frees the record. */
bool vmb_output_write(struct vmb_output *output, struct vmb_record *record,
                      struct vmb_error *error);
bool vmb_output_end(struct vmb_output *output, struct vmb_error outcome, struct vmb_error *error);

/* Adds `status`, `message` and `code`. */
void vmb_record_outcome(struct vmb_record *record, const struct vmb_error *outcome);

bool vmb_flush_stdout(struct vmb_error *error);
/* As a line of JSON on stdout. Frees the record. */
void vmb_print_record(struct vmb_record *record);
