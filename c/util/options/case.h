/* A case: one row of a table, as a plain value that prints itself in every form. */
#pragma once

#include "data/types.h"
#include "options/parser.h"

/* A way in which a family's cases differ, besides type, op and size: the kind of window, the root.
 */
struct vmb_dimension {
    const char *field, *option;  /* in records; the long option that picks it. Either may be NULL */
    const char *const *keywords; /* the text of each value, if it has one */
    bool is_flag;
    bool is_in_label;   /* the heading does not tell it */
    bool is_use;        /* a case has it only if an option asks for that way of using MPI */
    bool is_of_program; /* it follows from the program's name, and so identifies nothing */
};

struct vmb_choice {
    const struct vmb_dimension *dimension;
    uint64_t value;
    const char *text; /* NULL for a number or a flag */
};

#define VMB_MOST_CHOICES 32

struct vmb_case {
    const char *program;
    size_t number;               /* in its command, as --skip-cases counts */
    const struct vmb_type *type; /* NULL where no data moves */
    enum vmb_op op;
    uint64_t size, count;
    struct vmb_choice choice[VMB_MOST_CHOICES];
    char heading[96];                            /* a line above its table, or "" */
    const struct vmb_option_value *more_options; /* that it takes to run this case alone, or NULL */
};

void vmb_case_set(struct vmb_case *item, const struct vmb_dimension *dimension, uint64_t value);
/* `text` must outlive the case. */
void vmb_case_set_text(struct vmb_case *item, const struct vmb_dimension *dimension, uint64_t value,
                       const char *text);
bool vmb_case_has(const struct vmb_case *item, const struct vmb_dimension *dimension);
uint64_t vmb_case_get(const struct vmb_case *item,
                      const struct vmb_dimension *dimension); /* or 0 */

/* For messages: "size 8, MPI_INT, MPI_SUM". */
void vmb_case_label(const struct vmb_case *item, struct vmb_text *text);
/* Adds the choice's word, or else its number. */
void vmb_choice_value(const struct vmb_choice *choice, struct vmb_text *text);
/* The line of --list-cases. */
void vmb_case_print(const struct vmb_case *item);
void vmb_case_record(const struct vmb_case *item, struct vmb_record *record);
/* The arguments of `command`, narrowed to this case. `changes` may be NULL. */
struct vmb_words vmb_case_arguments(const struct vmb_case *item, const struct vmb_command *command,
                                    const struct vmb_option_value *changes);

/* Starts zeroed. */
struct vmb_case_list {
    struct vmb_case *item;
    size_t count;
};

void vmb_case_list_add(struct vmb_case_list *list, const struct vmb_case *item);
