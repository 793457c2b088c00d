/* A parsed command told back: as help, as recorded settings, and as a line for a shell. */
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

void vmb_command_print_options(const struct vmb_command *command, FILE *to)
{
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option *option = command->slot[i].option;
        if (option->letter)
            fprintf(to, "  -%c, --%s", option->letter, option->name);
        else
            fprintf(to, "  --%s", option->name);
        if (option->argument != VMB_NO_ARGUMENT)
            fprintf(to, option->argument == VMB_ATTACHED ? "[=%s]" : " %s", option->placeholder);
        fputc('\n', to);

        struct vmb_text help = {0};
        vmb_text_add(&help, "%s", option->help);
        if (command->slot[i].fallback)
            vmb_text_add(&help, " Default: %s.", command->slot[i].fallback);
        print_wrapped(vmb_text_string(&help), to);
        vmb_text_free(&help);
    }
}

/* Of an option that was given twice, only the last use counts, unless it is repeatable. */
static size_t first_use_in_effect(const struct vmb_option_slot *slot)
{
    const bool all = slot->option->argument == VMB_REPEATABLE || slot->given.count == 0;
    return all ? 0 : slot->given.count - 1;
}

void vmb_command_record(const struct vmb_command *command, struct vmb_record *settings)
{
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option_slot *slot = &command->slot[i];
        const enum vmb_argument argument = slot->option->argument;
        struct vmb_text value = {0};
        for (size_t use = first_use_in_effect(slot); use < slot->given.count; use++)
            vmb_text_add(&value, "%s%s", value.length ? "," : "", slot->given.word[use]);
        if (value.length == 0 && (argument == VMB_NO_ARGUMENT || argument == VMB_ATTACHED))
            vmb_record_flag(settings, slot->option->name, slot->given.count > 0);
        else if (value.length > 0 || slot->fallback)
            vmb_record_text(settings, slot->option->name,
                            value.length ? value.chars : slot->fallback);
        vmb_text_free(&value);
    }
}

static bool is_named_in(const char *options, const char *name)
{
    for (const char *at = strstr(options, "--"); at; at = strstr(at + 2, "--")) {
        if (strcspn(at + 2, " =") == strlen(name) && strncmp(at + 2, name, strlen(name)) == 0)
            return true;
    }
    return false;
}

static void repeat_use(const struct vmb_option *option, const char *value, struct vmb_text *text)
{
    struct vmb_text word = {0};
    if (option->letter)
        vmb_text_add(&word, "-%c", option->letter);
    else
        vmb_text_add(&word, "--%s", option->name);
    if (option->argument == VMB_ATTACHED && *value)
        vmb_text_add(&word, "%s%s", option->letter ? "" : "=", value);
    vmb_text_add_shell_word(text, vmb_text_string(&word));
    if (option->argument == VMB_REQUIRED || option->argument == VMB_REPEATABLE)
        vmb_text_add_shell_word(text, value);
    vmb_text_free(&word);
}

void vmb_command_repeat(const struct vmb_command *command, const char *left_out,
                        struct vmb_text *text)
{
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option_slot *slot = &command->slot[i];
        if (is_named_in(left_out, slot->option->name))
            continue;
        for (size_t use = first_use_in_effect(slot); use < slot->given.count; use++)
            repeat_use(slot->option, slot->given.word[use], text);
    }
    for (size_t i = 0; i < command->words.count; i++)
        vmb_text_add_shell_word(text, command->words.word[i]);
}
