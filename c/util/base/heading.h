/* Works out the order of a file's two columns from the lines above its first entry. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct vmb_column {
    const char *name;
    const char *stems; /* of the words by which people name it, with spaces between */
};

/* A line that may be a heading, and that does not tell the order. */
struct vmb_doubt {
    uint64_t line; /* 0 for none */
    char text[128];
};

/* Starts zeroed. */
struct vmb_heading {
    bool is_known, is_swapped;
    struct vmb_doubt doubt;
    struct vmb_doubt two_words; /* a title, unless the entries too have only spaces between them */
};

/* A comment counts only if it names both columns. */
void vmb_heading_add(struct vmb_heading *heading, const struct vmb_column columns[2],
                     const char *text, bool is_comment, uint64_t line);
/* NULL if the order is clear. */
const struct vmb_doubt *vmb_heading_doubt(const struct vmb_heading *heading,
                                          const char *first_entry);
