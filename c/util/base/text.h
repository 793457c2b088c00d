/* Growing strings, and words as people type them. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Starts zeroed. */
struct vmb_text {
    char *chars;
    size_t length, capacity;
};

void vmb_text_add(struct vmb_text *text, const char *format, ...) VMB_PRINTF(2);
void vmb_text_add_bytes(struct vmb_text *text, const char *bytes, size_t length);
/* Adds a space unless the text is empty, then `word` quoted for a POSIX shell if it needs that. */
void vmb_text_add_shell_word(struct vmb_text *text, const char *word);
const char *vmb_text_string(const struct vmb_text *text);
void vmb_text_free(struct vmb_text *text);

/* A heap copy without surrounding white space, no-break spaces included. */
char *vmb_trimmed(const char *chars, size_t length);

struct vmb_words {
    char **word;
    size_t count;
};

/* Trimmed pieces between any of `separators`. Empty pieces stay, so there is at least one. */
struct vmb_words vmb_split(const char *text, const char *separators);
/* Adds a trimmed copy, and returns it. */
const char *vmb_words_add(struct vmb_words *words, const char *chars, size_t length);
void vmb_words_free(struct vmb_words *words);

/* Ignores letter case, and takes '-' for '_'. */
bool vmb_same_keyword(const char *typed, const char *keyword);
/* Finds `typed` among the NULL-terminated `keywords`, or fails with a list of them. */
bool vmb_parse_keyword(const char *typed, const char *const *keywords, int *index,
                       struct vmb_error *error);
