#include "base/text.h"

#include "base/heap.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *extend(struct vmb_text *text, size_t length)
{
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        text->chars = vmb_reallocate(text->chars, text->capacity, 1);
    }
    char *added = text->chars + text->length;
    text->length += length;
    added[length] = '\0';
    return added;
}

void vmb_text_add(struct vmb_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    va_start(arguments, format);
    vsnprintf(extend(text, (size_t)length), (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void vmb_text_add_bytes(struct vmb_text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void vmb_text_add_shell_word(struct vmb_text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=:,./@%";
    if (text->length > 0)
        vmb_text_add(text, " ");
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        vmb_text_add(text, "%s", word);
        return;
    }
    vmb_text_add(text, "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            vmb_text_add(text, "'\\''");
        else
            vmb_text_add_bytes(text, c, 1);
    }
    vmb_text_add(text, "'");
}

const char *vmb_text_string(const struct vmb_text *text)
{
    return text->chars ? text->chars : "";
}

void vmb_text_free(struct vmb_text *text)
{
    free(text->chars);
    *text = (struct vmb_text){0};
}

char *vmb_trimmed(const char *chars, size_t length)
{
    static const char no_break_space[] = "\xc2\xa0";
    while (length > 0) {
        if (isspace((unsigned char)chars[0]))
            chars++, length--;
        else if (isspace((unsigned char)chars[length - 1]))
            length--;
        else if (length >= 2 && memcmp(chars, no_break_space, 2) == 0)
            chars += 2, length -= 2;
        else if (length >= 2 && memcmp(chars + length - 2, no_break_space, 2) == 0)
            length -= 2;
        else
            break;
    }
    return memcpy(vmb_allocate(length + 1, 1), chars, length);
}

const char *vmb_words_add(struct vmb_words *words, const char *chars, size_t length)
{
    words->word = vmb_reallocate(words->word, words->count + 1, sizeof *words->word);
    return words->word[words->count++] = vmb_trimmed(chars, length);
}

struct vmb_words vmb_split(const char *text, const char *separators)
{
    struct vmb_words words = {0};
    for (;; text++) {
        size_t length = strcspn(text, separators);
        vmb_words_add(&words, text, length);
        text += length;
        if (*text == '\0')
            return words;
    }
}

void vmb_words_free(struct vmb_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->word[i]);
    free(words->word);
    *words = (struct vmb_words){0};
}

static int folded(char c)
{
    return c == '-' ? '_' : tolower((unsigned char)c);
}

bool vmb_same_keyword(const char *typed, const char *keyword)
{
    while (*typed && folded(*typed) == folded(*keyword))
        typed++, keyword++;
    return *typed == '\0' && *keyword == '\0';
}

bool vmb_parse_keyword(const char *typed, const char *const *keywords, int *index,
                       struct vmb_error *error)
{
    for (int i = 0; keywords[i]; i++) {
        if (vmb_same_keyword(typed, keywords[i])) {
            *index = i;
            return true;
        }
    }
    struct vmb_text accepted = {0};
    for (int i = 0; keywords[i]; i++)
        vmb_text_add(&accepted, "%s%s", i ? ", " : "", keywords[i]);
    vmb_fail(error, VMB_USAGE, "'%s' is not one of %s", typed, vmb_text_string(&accepted));
    vmb_text_free(&accepted);
    return false;
}
