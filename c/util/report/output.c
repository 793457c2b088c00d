#include "report/output.h"

#include "base/files.h"
#include "base/heap.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* All other fields go into a last column, as one JSON object. */
static const char *const csv_columns[] = {
    "record",     "benchmark",     "size",          "datatype",       "op",
    "ranks",      "memory",        "latency_us",    "bandwidth_mb_s", "iterations",
    "warmup",     "samples",       "median",        "median_low",     "median_high",
    "validation", "checked_calls", "checked_bytes", "status",         "message",
};

static bool cannot_write(const struct vmb_output *output, struct vmb_error *error)
{
    return vmb_fail(error, vmb_code_of_errno(errno), "cannot write '%s': %s", output->path,
                    strerror(errno));
}

static bool write_line(struct vmb_output *output, struct vmb_text *line, struct vmb_error *error)
{
    const bool written =
        (fprintf(output->file, "%s\n", vmb_text_string(line)) >= 0 && fflush(output->file) == 0) ||
        cannot_write(output, error);
    vmb_text_free(line);
    return written;
}

static void add_csv_text(struct vmb_text *line, const char *text)
{
    /* Spreadsheets run a cell that starts like a formula; an apostrophe keeps it text. */
    const char *prefix = *text && strchr("=+-@\t\r", *text) ? "'" : "";
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    vmb_text_add(line, "%s%s", quote, prefix);
    for (const char *c = text; *c; c++)
        vmb_text_add_bytes(line, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    vmb_text_add(line, "%s", quote);
}

static size_t column_of(const struct vmb_field *field)
{
    size_t column = 0;
    while (column < VMB_LENGTH(csv_columns) && strcmp(csv_columns[column], field->name) != 0)
        column++;
    return column;
}

static void add_csv_row(struct vmb_text *line, const struct vmb_record *record)
{
    const struct vmb_field *cells[VMB_LENGTH(csv_columns)] = {0};
    struct vmb_record rest = {vmb_allocate(record->count, sizeof *rest.field), 0};
    for (size_t i = 0; i < record->count; i++) {
        const size_t column = column_of(&record->field[i]);
        if (column < VMB_LENGTH(cells))
            cells[column] = &record->field[i];
        else
            rest.field[rest.count++] = record->field[i];
    }
    for (size_t i = 0; i < VMB_LENGTH(cells); i++) {
        if (cells[i] && cells[i]->is_text)
            add_csv_text(line, cells[i]->value);
        else if (cells[i] && strcmp(cells[i]->value, "null") != 0)
            vmb_text_add(line, "%s", cells[i]->value);
        vmb_text_add(line, ",");
    }
    struct vmb_text details = {0};
    vmb_record_json(&rest, &details);
    add_csv_text(line, vmb_text_string(&details));
    vmb_text_free(&details);
    free(rest.field);
}

bool vmb_output_open(struct vmb_output *output, const char *path, struct vmb_error *error)
{
    const char *suffix = strrchr(path, '.');
    *output = (struct vmb_output){vmb_create_file(path, error), path,
                                  suffix && !strcasecmp(suffix, ".csv")};
    if (!output->file)
        return false;
    if (!output->is_csv)
        return true;
    struct vmb_text line = {0};
    for (size_t i = 0; i < VMB_LENGTH(csv_columns); i++)
        vmb_text_add(&line, "%s,", csv_columns[i]);
    vmb_text_add(&line, "details");
    return write_line(output, &line, error);
}

bool vmb_output_write(struct vmb_output *output, struct vmb_record *record, struct vmb_error *error)
{
    bool written = true;
    if (output->file) {
        struct vmb_text line = {0};
        if (output->is_csv)
            add_csv_row(&line, record);
        else
            vmb_record_json(record, &line);
        written = write_line(output, &line, error);
    }
    vmb_record_free(record);
    return written;
}

void vmb_record_outcome(struct vmb_record *record, const struct vmb_error *outcome)
{
    vmb_record_integer(record, "status", vmb_status_of(outcome->code));
    vmb_record_text(record, "message", *outcome->message ? outcome->message : NULL);
    vmb_record_text(record, "code", vmb_code_name(outcome->code));
}

bool vmb_output_end(struct vmb_output *output, struct vmb_error outcome, struct vmb_error *error)
{
    struct vmb_record record = {0};
    vmb_record_text(&record, "record", "end");
    vmb_record_outcome(&record, &outcome);
    bool written = vmb_output_write(output, &record, error);
    if (output->file && fclose(output->file) != 0)
        written = cannot_write(output, error);
    output->file = NULL;
    return written;
}

bool vmb_flush_stdout(struct vmb_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           vmb_fail(error, vmb_code_of_errno(errno), "cannot write to standard output: %s",
                    strerror(errno));
}

void vmb_print_record(struct vmb_record *record)
{
    struct vmb_text json = {0};
    vmb_record_json(record, &json);
    puts(json.chars);
    vmb_text_free(&json);
    vmb_record_free(record);
}
