#include "base/pair_file.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define SEPARATORS " \t\f\v,;\""

struct reader {
    const char *path, *name[2];
    uint64_t line;
    bool swapped; /* the header names the columns in the other order */
    struct vmb_pair_list *pairs;
    struct vmb_error *error;
};

struct fields {
    char *word[2];
    size_t count;
    size_t closing_numbers; /* how many words at the end look like numbers */
};

bool vmb_fail_at_line(struct vmb_error *error, const char *path, uint64_t line, const char *format,
                      ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return vmb_fail(error, VMB_USAGE, "'%s', line %" PRIu64 ": %s", path, line, cause);
}

static void blank_out(char *line, const char *unwanted)
{
    for (char *found = strstr(line, unwanted); found; found = strstr(found, unwanted))
        memset(found, ' ', strlen(unwanted));
}

static bool starts_like_number(const char *word)
{
    return isdigit((unsigned char)word[strspn(word, "+-.'(")]);
}

/* A spreadsheet's error cell is a broken entry, not a comment. */
static void cut_comment(char *line)
{
    static const char *const error_cells[] = {"#REF!",  "#VALUE!", "#DIV/0!", "#N/A",
                                              "#NAME?", "#NUM!",   "#NULL!"};
    char *mark = line + strcspn(line, "#");
    for (size_t i = 0; i < VMB_LENGTH(error_cells); i++) {
        if (strncmp(mark, error_cells[i], strlen(error_cells[i])) == 0)
            return;
    }
    *mark = '\0';
}

static struct fields split_fields(char *line)
{
    struct fields fields = {0};
    char *rest = NULL;
    cut_comment(line);
    for (char *word = strtok_r(line, SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest)) {
        if (fields.count < VMB_LENGTH(fields.word))
            fields.word[fields.count] = word;
        fields.count++;
        fields.closing_numbers = starts_like_number(word) ? fields.closing_numbers + 1 : 0;
    }
    return fields;
}

/* A mistyped first entry, such as "O,4" or "about 0,4", must not pass for a heading. */
static bool is_heading(const struct fields *fields)
{
    return !starts_like_number(fields->word[0]) && fields->word[0][0] != '#' &&
           fields->closing_numbers < (fields->count == 2 ? 1 : 2);
}

static bool read_number(const struct reader *reader, char *word, size_t column, uint64_t *number)
{
    char *point = strchr(word, '.');
    /* Not ".000", which may be thousands. */
    if (point && point > word && (strcmp(point, ".0") == 0 || strcmp(point, ".00") == 0))
        *point = '\0';
    struct vmb_error cause = {0};
    return vmb_parse_number(word, 0, INT64_MAX, number, &cause) ||
           vmb_fail_at_line(reader->error, reader->path, reader->line, "%s %s",
                            reader->name[column], cause.message);
}

static void add_pair(struct vmb_pair_list *pairs, struct vmb_pair pair)
{
    if (pairs->count == pairs->capacity) {
        pairs->capacity = 2 * pairs->capacity + 64;
        pairs->pair = vmb_reallocate(pairs->pair, pairs->capacity, sizeof pair);
    }
    pairs->pair[pairs->count++] = pair;
}

static bool read_line(void *context, char *line, uint64_t number)
{
    struct reader *reader = context;
    reader->line = number;
    const struct fields fields = split_fields(line);
    if (fields.count == 0)
        return true;
    if (reader->pairs->count == 0 && is_heading(&fields)) {
        if (fields.count == 2)
            reader->swapped = vmb_same_keyword(fields.word[0], reader->name[1]) ||
                              vmb_same_keyword(fields.word[1], reader->name[0]);
        return true;
    }
    if (fields.count != 2)
        return vmb_fail_at_line(reader->error, reader->path, reader->line,
                                "found %zu %s; write two whole numbers, as %s,%s", fields.count,
                                fields.count == 1 ? "field" : "fields", reader->name[0],
                                reader->name[1]);
    struct vmb_pair pair = {.line = reader->line};
    if (!read_number(reader, fields.word[reader->swapped], 0, &pair.first) ||
        !read_number(reader, fields.word[!reader->swapped], 1, &pair.second))
        return false;
    add_pair(reader->pairs, pair);
    return true;
}

static bool read_text(const char *path, struct vmb_text *text, struct vmb_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return vmb_fail(error, VMB_USAGE, "cannot read '%s': %s", path, strerror(errno));
    char block[4096];
    bool is_text = true;
    for (size_t length = sizeof block; is_text && length == sizeof block;) {
        length = fread(block, 1, sizeof block, file);
        is_text = !memchr(block, '\0', length);
        vmb_text_add_bytes(text, block, length);
    }
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return vmb_fail(error, VMB_USAGE, "cannot read '%s': %s", path, strerror(failure));
    return is_text || vmb_fail(error, VMB_USAGE,
                               "'%s' holds zero bytes, as UTF-16 and binary files do; save it as "
                               "plain text or CSV in UTF-8",
                               path);
}

bool vmb_read_lines(const char *path, vmb_line_reader *read, void *context, struct vmb_error *error)
{
    struct vmb_text text = {0};
    bool is_read = read_text(path, &text, error);
    uint64_t number = 0;
    for (char *line = text.chars, *next = NULL; is_read && line && *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + strspn(end, "\r");
        next = *next == '\n' ? next + 1 : end + (*end != '\0');
        *end = '\0';
        blank_out(line, BYTE_ORDER_MARK);
        blank_out(line, NO_BREAK_SPACE);
        is_read = read(context, line, ++number);
    }
    vmb_text_free(&text);
    return is_read;
}

bool vmb_read_pair_file(const char *path, const char *first_name, const char *second_name,
                        struct vmb_pair_list *pairs, struct vmb_error *error)
{
    struct reader reader = {
        .path = path, .name = {first_name, second_name}, .pairs = pairs, .error = error};
    *pairs = (struct vmb_pair_list){0};
    if (!vmb_read_lines(path, read_line, &reader, error)) {
        vmb_pair_list_free(pairs);
        return false;
    }
    return pairs->count > 0 ||
           vmb_fail(error, VMB_USAGE, "'%s' has no entry; write one %s,%s on each line", path,
                    first_name, second_name);
}

void vmb_pair_list_free(struct vmb_pair_list *pairs)
{
    free(pairs->pair);
    *pairs = (struct vmb_pair_list){0};
}
