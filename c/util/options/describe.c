/* A parsed command told back: as help, as fields of a record, and as arguments. */
#include "options/parser.h"

#include <string.h>

#define HELP_INDENT 8
#define HELP_WIDTH 80

static void print_wrapped(const char *text, FILE *to)
{
    while (*text) {
        size_t length = strlen(text);
        if (length > HELP_WIDTH - HELP_INDENT) {
            length = HELP_WIDTH - HELP_INDENT;
            while (length > 1 && text[length] != ' ')
                length--;
        }
        fprintf(to, "%*s%.*s\n", HELP_INDENT, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

enum group {
    OF_OMB,
    WAYS_OF_USE,
    OTHERS,
    GROUPS
};

static enum group group_of(const struct vmb_option *option)
{
    if (option->letter)
        return OF_OMB;
    return option->needs & VMB_WAY_OF_USE ? WAYS_OF_USE : OTHERS;
}

static void add_placeholder(const struct vmb_option *option, struct vmb_text *text)
{
    if (option->argument != VMB_NO_ARGUMENT)
        vmb_text_add(text, option->argument == VMB_ATTACHED ? "[=%s]" : " %s", option->placeholder);
}

/* In two columns, to fit on the first screen. */
static void print_index(const struct vmb_command *command, FILE *to)
{
    size_t column = 0;
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option *option = command->slot[i].option;
        if (group_of(option) != OF_OMB)
            continue;
        struct vmb_text entry = {0};
        vmb_text_add(&entry, "  -%c --%s", option->letter, option->name);
        add_placeholder(option, &entry);
        const bool fits_beside =
            column > 0 && column < HELP_WIDTH / 2 && entry.length <= HELP_WIDTH / 2;
        if (fits_beside)
            fprintf(to, "%*s%s", (int)(HELP_WIDTH / 2 - column), "", entry.chars);
        else
            fprintf(to, "\n%s", entry.chars);
        column = fits_beside ? HELP_WIDTH : entry.length;
        vmb_text_free(&entry);
    }
    fputc('\n', to);
}

static void print_option(const struct vmb_option_slot *slot, FILE *to)
{
    const struct vmb_option *option = slot->option;
    struct vmb_text name = {0}, help = {0};
    if (option->letter)
        vmb_text_add(&name, "-%c, ", option->letter);
    vmb_text_add(&name, "--%s", option->name);
    add_placeholder(option, &name);
    fprintf(to, "  %s\n", name.chars);
    vmb_text_add(&help, "%s", option->help);
    if (slot->fallback)
        vmb_text_add(&help, " Default: %s.", slot->fallback);
    print_wrapped(help.chars, to);
    vmb_text_free(&name);
    vmb_text_free(&help);
}

void vmb_command_print_options(const struct vmb_command *command, FILE *to)
{
    static const char *const titles[] = {"Options as in OMB", "Ways of using MPI", "More options"};
    print_index(command, to);
    for (enum group group = 0; group < GROUPS; group++) {
        bool has_title = false;
        for (size_t i = 0; i < command->slot_count; i++) {
            if (group_of(command->slot[i].option) != group)
                continue;
            if (!has_title)
                fprintf(to, "\n%s:\n", titles[group]);
            has_title = true;
            print_option(&command->slot[i], to);
        }
    }
}

/* Of an option that was given twice, only the last use counts, unless it is repeatable. */
static size_t first_use_in_effect(const struct vmb_option_slot *slot)
{
    const bool all = slot->option->argument == VMB_REPEATABLE || slot->given.count == 0;
    return all ? 0 : slot->given.count - 1;
}

struct vmb_text vmb_given_text(const struct vmb_option_slot *slot)
{
    struct vmb_text value = {0};
    for (size_t use = first_use_in_effect(slot); use < slot->given.count; use++)
        vmb_text_add(&value, "%s%s", value.length ? "," : "", slot->given.word[use]);
    return value;
}

void vmb_command_record(const struct vmb_command *command, struct vmb_record *settings)
{
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option_slot *slot = &command->slot[i];
        const enum vmb_argument argument = slot->option->argument;
        struct vmb_text value = vmb_given_text(slot);
        if (value.length == 0 && (argument == VMB_NO_ARGUMENT || argument == VMB_ATTACHED))
            vmb_record_flag(settings, slot->option->name, slot->given.count > 0);
        else if (value.length > 0 || slot->fallback)
            vmb_record_text(settings, slot->option->name,
                            value.length ? value.chars : slot->fallback);
        vmb_text_free(&value);
    }
}

static bool is_changed(const struct vmb_option_value *changes, const char *name)
{
    while (changes->name && strcmp(changes->name, name) != 0)
        changes++;
    return changes->name != NULL;
}

static void add_use(struct vmb_words *words, const struct vmb_option *option, const char *value)
{
    struct vmb_text word = {0};
    if (option->letter)
        vmb_text_add(&word, "-%c", option->letter);
    else
        vmb_text_add(&word, "--%s", option->name);
    if (option->argument == VMB_ATTACHED && *value)
        vmb_text_add(&word, "%s%s", option->letter ? "" : "=", value);
    vmb_words_add(words, word.chars, word.length);
    if (option->argument == VMB_REQUIRED || option->argument == VMB_REPEATABLE)
        vmb_words_add(words, value, strlen(value));
    vmb_text_free(&word);
}

struct vmb_words vmb_command_arguments(const struct vmb_command *command,
                                       const struct vmb_option_value *changes)
{
    const struct vmb_option_slot *const end = command->slot + command->slot_count;
    struct vmb_words words = {0};
    for (const struct vmb_option_slot *slot = command->slot; slot < end; slot++) {
        if (is_changed(changes, slot->option->name))
            continue;
        for (size_t use = first_use_in_effect(slot); use < slot->given.count; use++)
            add_use(&words, slot->option, slot->given.word[use]);
    }
    for (size_t i = 0; i < command->words.count; i++)
        vmb_words_add(&words, command->words.word[i], strlen(command->words.word[i]));
    for (; changes->name; changes++) {
        if (!changes->value || is_changed(changes + 1, changes->name))
            continue;
        for (const struct vmb_option_slot *slot = command->slot; slot < end; slot++) {
            if (strcmp(slot->option->name, changes->name) == 0)
                add_use(&words, slot->option, changes->value);
        }
    }
    return words;
}
