#include "options/parser.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool vmb_read_flag(const char *text, void *field, struct vmb_error *error)
{
    (void)text, (void)error;
    return *(bool *)field = true;
}

bool vmb_read_size(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_size(text, field, error);
}

bool vmb_read_number(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_number(text, 0, INT64_MAX, field, error);
}

bool vmb_read_positive(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_number(text, 1, INT32_MAX, field, error);
}

bool vmb_read_seconds(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_seconds(text, field, error);
}

bool vmb_read_path(const char *text, void *field, struct vmb_error *error)
{
    *(const char **)field = text;
    return *text != '\0' || vmb_fail(error, VMB_USAGE, "'' is not a path");
}

static bool is_listed(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

void vmb_command_accept(struct vmb_command *command, const struct vmb_option *table,
                        unsigned features, const char *const *only, void *settings)
{
    for (const struct vmb_option *option = table; option && option->name; option++) {
        const unsigned needs = (uint32_t)option->needs;
        if ((needs && !(needs & features)) || (only && !is_listed(option->name, only)))
            continue;
        command->slot =
            vmb_reallocate(command->slot, command->slot_count + 1, sizeof *command->slot);
        command->slot[command->slot_count++] =
            (struct vmb_option_slot){.option = option,
                                     .field = (char *)settings + option->offset,
                                     .fallback = option->fallback};
    }
}

static struct vmb_option_slot *slot_named(const struct vmb_command *command, const char *name)
{
    for (size_t i = 0; i < command->slot_count; i++) {
        if (vmb_same_keyword(name, command->slot[i].option->name))
            return &command->slot[i];
    }
    return NULL;
}

void vmb_command_set_defaults(struct vmb_command *command, const struct vmb_option_value *defaults)
{
    for (; defaults && defaults->name; defaults++) {
        struct vmb_option_slot *slot = slot_named(command, defaults->name);
        if (slot)
            slot->fallback = defaults->value;
    }
}

bool vmb_command_has(const struct vmb_command *command, const char *name)
{
    const struct vmb_option_slot *slot = slot_named(command, name);
    return slot && slot->given.count > 0;
}

static const char *keep(struct vmb_words *words, const char *text)
{
    return vmb_words_add(words, text, strlen(text));
}

static bool read_keyword(const char *text, const char *choices, int *index, struct vmb_error *error)
{
    struct vmb_words keywords = vmb_split(choices, "|");
    keywords.word = vmb_reallocate(keywords.word, keywords.count + 1, sizeof *keywords.word);
    keywords.word[keywords.count] = NULL;
    const bool is_known = vmb_parse_keyword(text, (const char *const *)keywords.word, index, error);
    vmb_words_free(&keywords);
    return is_known;
}

static bool read_into(struct vmb_option_slot *slot, const char *text, struct vmb_error *error)
{
    struct vmb_error cause = {0};
    if (slot->option->read ? slot->option->read(text, slot->field, &cause)
                           : read_keyword(text, slot->option->placeholder, slot->field, &cause))
        return true;
    if (slot->option->letter)
        return vmb_fail(error, cause.code, "-%c (--%s): %s", slot->option->letter,
                        slot->option->name, cause.message);
    return vmb_fail(error, cause.code, "--%s: %s", slot->option->name, cause.message);
}

struct cursor {
    char *const *next, *const *end;
};

/* `attached` is what followed the option in its own word, or NULL. */
static bool use_option(struct vmb_option_slot *slot, const char *word, const char *attached,
                       struct cursor *rest, struct vmb_error *error)
{
    const enum vmb_argument argument = slot->option->argument;
    if (attached && argument == VMB_NO_ARGUMENT)
        return vmb_fail(error, VMB_USAGE, "'%s': --%s takes no value", word, slot->option->name);
    if (!attached && (argument == VMB_REQUIRED || argument == VMB_REPEATABLE)) {
        if (rest->next == rest->end)
            return vmb_fail(error, VMB_USAGE, "'%s' needs a value: %s", word,
                            slot->option->placeholder);
        attached = *rest->next++;
    }
    return read_into(slot, keep(&slot->given, attached ? attached : ""), error);
}

static bool unknown_option(const char *word, struct vmb_error *error)
{
    return vmb_fail(error, VMB_USAGE, "'%s' is not an option of this program; --help lists them",
                    word);
}

static struct vmb_option_slot *abbreviated(const struct vmb_command *command, const char *word,
                                           const char *name, struct vmb_error *error)
{
    struct vmb_option_slot *found[2] = {0};
    size_t count[2] = {0};
    struct vmb_text names = {0};
    for (size_t i = 0; *name && i < command->slot_count; i++) {
        const struct vmb_option *option = command->slot[i].option;
        if (!(option->needs & VMB_ABBREVIABLE) ||
            strncasecmp(option->name, name, strlen(name)) != 0)
            continue;
        found[!option->letter] = &command->slot[i];
        count[!option->letter]++;
        vmb_text_add(&names, " --%s", option->name);
    }
    const size_t best = count[0] == 0;
    if (count[best] == 0)
        unknown_option(word, error);
    else if (count[best] > 1)
        vmb_fail(error, VMB_USAGE, "'%s' could be any of%s", word, vmb_text_string(&names));
    vmb_text_free(&names);
    return count[best] == 1 ? found[best] : NULL;
}

static bool parse_long(struct vmb_command *command, const char *word, struct cursor *rest,
                       struct vmb_error *error)
{
    const char *equals = strchr(word, '=');
    char *name = vmb_trimmed(word + 2, strcspn(word + 2, "="));
    struct vmb_option_slot *slot = slot_named(command, name);
    if (!slot)
        slot = abbreviated(command, word, name, error);
    free(name);
    return slot && use_option(slot, word, equals ? equals + 1 : NULL, rest, error);
}

static bool parse_letters(struct vmb_command *command, const char *word, struct cursor *rest,
                          struct vmb_error *error)
{
    for (const char *letter = word + 1; *letter; letter++) {
        struct vmb_option_slot *slot = command->slot, *end = slot + command->slot_count;
        while (slot < end && slot->option->letter != *letter)
            slot++;
        if (slot == end)
            return unknown_option(word, error);
        if (slot->option->argument != VMB_NO_ARGUMENT)
            return use_option(slot, word, letter[1] ? letter + 1 : NULL, rest, error);
        if (!use_option(slot, word, NULL, rest, error))
            return false;
    }
    return true;
}

bool vmb_command_parse(struct vmb_command *command, int argc, char *const *argv,
                       struct vmb_error *error)
{
    bool parsed = true, options_ended = false;
    command->argc = argc;
    command->argv = argv;
    for (struct cursor rest = {argv + 1, argv + argc}; parsed && rest.next < rest.end;) {
        char *word = vmb_trimmed(*rest.next, strlen(*rest.next));
        rest.next++;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            const bool is_blank =
                !word[0]; /* a script's carriage return, or an empty "$variable" */
            if (!is_blank && command->is_lenient)
                unknown_option(word, &command->ignored);
            else if (!is_blank)
                keep(&command->words, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            parsed = (word[1] == '-' ? parse_long : parse_letters)(
                         command, word, &rest, command->is_lenient ? &command->ignored : error) ||
                     command->is_lenient;
        }
        free(word);
    }
    for (size_t i = 0; parsed && i < command->slot_count; i++) {
        struct vmb_option_slot *slot = &command->slot[i];
        if (slot->given.count == 0 && slot->fallback)
            parsed = read_into(slot, slot->fallback, error);
    }
    return parsed;
}

void vmb_command_free(struct vmb_command *command)
{
    for (size_t i = 0; i < command->slot_count; i++)
        vmb_words_free(&command->slot[i].given);
    free(command->slot);
    vmb_words_free(&command->words);
    *command = (struct vmb_command){0};
}
