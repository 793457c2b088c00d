#include "base/heading.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define CELL_SEPARATORS ",;\t"
#define NEITHER (-1)

static struct vmb_words pieces_of(const char *text, const char *separators)
{
    struct vmb_words all = vmb_split(text, separators), filled = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (all.word[i][strspn(all.word[i], "\"#")])
            vmb_words_add(&filled, all.word[i], strlen(all.word[i]));
    }
    vmb_words_free(&all);
    return filled;
}

/* A stem as short as "to" must be a word of its own. Longer ones may be parts, as in blocklen. */
static const char *find_stem(const char *text, const char *stem)
{
    const size_t length = strlen(stem);
    for (const char *at = text; (at = strcasestr(at, stem)); at++) {
        const bool starts_word = at == text || !isalpha((unsigned char)at[-1]);
        if (length > 2 || (starts_word && !isalpha((unsigned char)at[length])))
            return at;
    }
    return NULL;
}

/* Where the text first names the column, or NULL. */
static const char *find_column(const char *text, const struct vmb_column *column)
{
    struct vmb_words stems = vmb_split(column->stems, " ");
    const char *first = NULL;
    for (size_t i = 0; i < stems.count; i++) {
        const char *at = find_stem(text, stems.word[i]);
        if (at && (!first || at < first))
            first = at;
    }
    vmb_words_free(&stems);
    return first;
}

static int column_named(const char *cell, const struct vmb_column columns[2])
{
    const bool is_first = find_column(cell, &columns[0]),
               is_second = find_column(cell, &columns[1]);
    return is_first == is_second ? NEITHER : is_second;
}

static void raise_doubt(struct vmb_doubt *doubt, const char *text, uint64_t line)
{
    doubt->line = line;
    snprintf(doubt->text, sizeof doubt->text, "%s", text);
}

void vmb_heading_add(struct vmb_heading *heading, const struct vmb_column columns[2],
                     const char *text, bool is_comment, uint64_t line)
{
    struct vmb_words cells = pieces_of(text, CELL_SEPARATORS);
    const bool is_spaced = cells.count < 2;
    if (is_spaced) {
        vmb_words_free(&cells);
        cells = pieces_of(text, " " CELL_SEPARATORS);
    }
    const bool has_two = cells.count == 2;
    const int left = has_two ? column_named(cells.word[0], columns) : NEITHER;
    const int right = has_two ? column_named(cells.word[1], columns) : NEITHER;
    const bool names_both = left != right && left != NEITHER && right != NEITHER;
    const char *first = find_column(text, &columns[0]), *second = find_column(text, &columns[1]);
    vmb_words_free(&cells);
    /* Two words, of which one names a column, may be a title such as "Block lengths". */
    if (names_both || (left != right && !is_spaced && !is_comment)) {
        heading->is_known = true;
        heading->is_swapped = left == 1 || right == 0;
    } else if (has_two && !is_comment) {
        raise_doubt(is_spaced ? &heading->two_words : &heading->doubt, text, line);
    } else if (first && second && second < first && !is_comment) {
        raise_doubt(&heading->doubt, text, line);
    }
}

const struct vmb_doubt *vmb_heading_doubt(const struct vmb_heading *heading,
                                          const char *first_entry)
{
    if (heading->is_known)
        return NULL;
    if (heading->doubt.line)
        return &heading->doubt;
    return heading->two_words.line && !strpbrk(first_entry, CELL_SEPARATORS) ? &heading->two_words
                                                                             : NULL;
}
