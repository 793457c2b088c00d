/* Reads a command line by option tables, which also give the help and the recorded settings. */
#pragma once

#include "base/record.h"
#include "base/text.h"

#include <stdio.h>

enum vmb_argument {
    VMB_NO_ARGUMENT,
    VMB_REQUIRED,
    VMB_REPEATABLE, /* required; each use adds to the last, and the default stands only alone */
    VMB_ATTACHED,   /* optional, and only as -xVALUE or --name=VALUE */
};

/* `text` is trimmed, and "" when there is none. The parser puts the option's name before an
 * error's message. */
typedef bool vmb_option_reader(const char *text, void *field, struct vmb_error *error);

/* In `needs`. The start of its name will do. No new option takes this, since it could change the
 * meaning of an abbreviation in a user's script. */
#define VMB_ABBREVIABLE (UINT64_C(1) << 32)
/* In `needs`. It changes how MPI is used. The help lists those together. */
#define VMB_WAY_OF_USE (UINT64_C(1) << 33)

/* In `needs`. An option changes what is measured, unless it has one of these (driver/identity.c).
 * With the first it measures the same calls under other conditions. With the second it moves no
 * figure, or only picks cases, whose results tell them apart. */
#define VMB_CONDITION (UINT64_C(1) << 34)
#define VMB_NEUTRAL (UINT64_C(1) << 35)

/* `vmb check` orders options by these, then as they are declared. It drops the last ones first when
 * it shrinks a failing command, and the ids of its findings depend on the order. */
enum vmb_stage {
    VMB_RUN = -4, /* how long the program runs, and with which seed */
    VMB_DATA,     /* what is sent and how it is combined: another value is no simpler */
    VMB_DATATYPE, /* from here on, ways of using MPI, with their simplest values first */
    VMB_EARLY_WAY,
    VMB_WAY, /* the default */
    VMB_LATE_WAY,
    VMB_SHARED_WAY,
};

struct vmb_option {
    char letter; /* only OMB's options have one; they win when an abbreviation is ambiguous */
    const char *name;
    enum vmb_argument argument;
    const char *placeholder;
    const char *fallback; /* the default, as a user would type it */
    /* NULL for one of the keywords that the placeholder lists as "a|b": an int gets its index. */
    vmb_option_reader *read;
    size_t offset;  /* of `field` in the table's settings */
    uint64_t needs; /* the program must have one of these features; 0 for every program */
    const char *help;

    /* For `vmb check`, which combines an option that has either list. Spaces part the values. */
    const char *tried; /* covered in pairs; "" for a flag */
    const char *drawn; /* a soak draws these too; {A..B} is a number in that range */
    enum vmb_stage stage;
    bool is_always_given;    /* to a combination; its first value must forbid the least */
    const char *refines;     /* the option without which it means nothing */
    const char *replaced_by; /* the option in whose presence it is left out */
};

/* Readers for bool, uint64_t (the next three), double and const char * fields. */
vmb_option_reader vmb_read_flag, vmb_read_size, vmb_read_number, vmb_read_positive,
    vmb_read_seconds, vmb_read_path;

/* An option by its long name, and a text for it. Lists of them end with a row without a name. */
struct vmb_option_value {
    const char *name, *value;
};

struct vmb_option_slot {
    const struct vmb_option *option;
    void *field;
    const char *fallback;
    struct vmb_words given; /* each use, in order */
};

/* Starts zeroed, and owns every text that a reader was given. */
struct vmb_command {
    int argc;
    char *const *argv;
    struct vmb_option_slot *slot;
    size_t slot_count;
    struct vmb_words words;   /* what is no option */
    bool is_lenient;          /* set by the caller: words and bad options are ignored... */
    struct vmb_error ignored; /* ...and this says what was wrong with the first */
};

/* Adds the options of a table, which ends with a row that has no name. `only` is NULL, or a
 * NULL-ended list of the names to take. */
void vmb_command_accept(struct vmb_command *command, const struct vmb_option *table,
                        unsigned features, const char *const *only, void *settings);
/* Replaces defaults. The list may be NULL. */
void vmb_command_set_defaults(struct vmb_command *command, const struct vmb_option_value *defaults);
bool vmb_command_parse(struct vmb_command *command, int argc, char *const *argv,
                       struct vmb_error *error);
bool vmb_command_has(const struct vmb_command *command, const char *name); /* the user gave it */
void vmb_command_free(struct vmb_command *command);

void vmb_command_print_options(const struct vmb_command *command, FILE *to);
/* What the option was last given or, if it is repeatable, all that it was given, with commas. */
struct vmb_text vmb_given_text(const struct vmb_option_slot *slot);
void vmb_command_record(const struct vmb_command *command, struct vmb_record *settings);
/* The user's arguments again, with `changes`, of which the last for an option counts. One without a
 * value leaves its option out, and one that the program does not take is ignored. */
struct vmb_words vmb_command_arguments(const struct vmb_command *command,
                                       const struct vmb_option_value *changes);
