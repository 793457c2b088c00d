#include "base/pair_file.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t\f\v,;\""

struct reader {
    const char *path;
    const struct vmb_column *columns;
    uint64_t line;
    struct vmb_heading heading;
    struct vmb_pair_list *pairs;
    struct vmb_error *error;
};

struct fields {
    char *word[2];
    size_t count;
    size_t closing_numbers; /* how many words at the end look like numbers */
};

static bool starts_like_number(const char *word)
{
    return isdigit((unsigned char)word[strspn(word, "+-.'(")]);
}

/* Returns the comment, or NULL. A spreadsheet's error cell is a broken entry, not a comment. */
static char *cut_comment(char *line)
{
    static const char *const error_cells[] = {"#REF!",  "#VALUE!", "#DIV/0!", "#N/A",
                                              "#NAME?", "#NUM!",   "#NULL!"};
    char *mark = line + strcspn(line, "#");
    for (size_t i = 0; i < VMB_LENGTH(error_cells); i++) {
        if (strncmp(mark, error_cells[i], strlen(error_cells[i])) == 0)
            return NULL;
    }
    if (*mark == '\0')
        return NULL;
    *mark = '\0';
    return mark + 1;
}

static struct fields split_fields(char *line)
{
    struct fields fields = {0};
    char *rest = NULL;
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
                            reader->columns[column].name, cause.message);
}

static void add_pair(struct vmb_pair_list *pairs, struct vmb_pair pair)
{
    if (pairs->count == pairs->capacity) {
        pairs->capacity = 2 * pairs->capacity + 64;
        pairs->pair = vmb_reallocate(pairs->pair, pairs->capacity, sizeof pair);
    }
    pairs->pair[pairs->count++] = pair;
}

static bool read_entry(struct reader *reader, const struct fields *fields)
{
    const bool is_swapped = reader->heading.is_swapped;
    if (fields->count != 2)
        return vmb_fail_at_line(reader->error, reader->path, reader->line,
                                "found %zu %s; write two whole numbers, as %s,%s", fields->count,
                                fields->count == 1 ? "field" : "fields", reader->columns[0].name,
                                reader->columns[1].name);
    struct vmb_pair pair = {.line = reader->line};
    if (!read_number(reader, fields->word[is_swapped], 0, &pair.first) ||
        !read_number(reader, fields->word[!is_swapped], 1, &pair.second))
        return false;
    add_pair(reader->pairs, pair);
    return true;
}

/* `whole` is the line before it was split into `fields`. */
static bool read_start(struct reader *reader, const char *whole, const char *comment,
                       const struct fields *fields)
{
    const struct vmb_column *columns = reader->columns;
    if (fields->count == 0 || is_heading(fields)) {
        const bool is_comment = fields->count == 0;
        if (!is_comment || comment)
            vmb_heading_add(&reader->heading, columns, is_comment ? comment : whole, is_comment,
                            reader->line);
        return true;
    }
    const struct vmb_doubt *doubt = vmb_heading_doubt(&reader->heading, whole);
    if (doubt)
        return vmb_fail_at_line(reader->error, reader->path, doubt->line,
                                "'%s' does not say which column is which; write %s,%s or %s,%s, "
                                "or start a title with #",
                                doubt->text, columns[0].name, columns[1].name, columns[1].name,
                                columns[0].name);
    return read_entry(reader, fields);
}

static bool read_line(void *context, char *line, uint64_t number)
{
    struct reader *reader = context;
    reader->line = number;
    const char *comment = cut_comment(line);
    char *whole = reader->pairs->count == 0 ? vmb_trimmed(line, strlen(line)) : NULL;
    const struct fields fields = split_fields(line);
    const bool is_read = whole ? read_start(reader, whole, comment, &fields)
                               : fields.count == 0 || read_entry(reader, &fields);
    free(whole);
    return is_read;
}

bool vmb_read_pair_file(const char *path, const struct vmb_column columns[2],
                        struct vmb_pair_list *pairs, struct vmb_error *error)
{
    struct reader reader = {.path = path, .columns = columns, .pairs = pairs, .error = error};
    *pairs = (struct vmb_pair_list){0};
    if (!vmb_read_lines(path, read_line, &reader, error)) {
        vmb_pair_list_free(pairs);
        return false;
    }
    return pairs->count > 0 ||
           vmb_fail(error, VMB_USAGE, "'%s' has no entry; write one %s,%s on each line", path,
                    columns[0].name, columns[1].name);
}

void vmb_pair_list_free(struct vmb_pair_list *pairs)
{
    free(pairs->pair);
    *pairs = (struct vmb_pair_list){0};
}
