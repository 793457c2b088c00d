#include "driver/command_file.h"

#include "base/heap.h"
#include "base/pair_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const struct vmb_program *program_at(const struct vmb_program *const *catalogue,
                                            const char *path)
{
    while (*catalogue && strcmp((*catalogue)->name, basename(path)) != 0)
        catalogue++;
    return *catalogue;
}

/* Adds the line's count of words, and the words, each with its final 0. */
static bool pack_line(const char *line, const struct vmb_program *const *catalogue,
                      struct vmb_text *packed, struct vmb_error *error)
{
    wordexp_t words;
    if (wordexp(line, &words, WRDE_NOCMD | WRDE_UNDEF) != 0)
        return vmb_fail(error, VMB_USAGE,
                        "'%.200s' has an open quote, an unset variable, a command substitution or "
                        "an unquoted one of |&;<>(){}",
                        line);
    const char *first = words.we_wordc > 0 ? words.we_wordv[0] : "";
    if (!program_at(catalogue, first))
        vmb_fail(error, VMB_USAGE, "'%s' is not one of the programs that --describe lists", first);
    vmb_text_add(packed, "%zu%c", words.we_wordc, '\0');
    for (size_t i = 0; i < words.we_wordc; i++)
        vmb_text_add(packed, "%s%c", words.we_wordv[i], '\0');
    wordfree(&words);
    return error->status == VMB_OK;
}

static void pack_file(const char *path, const struct vmb_program *const *catalogue,
                      struct vmb_text *packed, struct vmb_error *error)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t room = 0;
    for (uint64_t number = 1; file && getline(&line, &room, file) > 0; number++) {
        const char *start = line + (strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
        char *text = vmb_trimmed(start, strlen(start));
        struct vmb_error cause = {0};
        if (*text && *text != '#' && !pack_line(text, catalogue, packed, &cause))
            vmb_fail_at_line(error, path, number, "%s", cause.message);
        free(text);
    }
    if (!file || ferror(file))
        vmb_fail(error, VMB_USAGE, "--commands: cannot read '%s': %s", path, strerror(errno));
    else if (packed->length == 0)
        vmb_fail(error, VMB_USAGE, "--commands: '%s' holds no command", path);
    free(line);
    if (file)
        fclose(file);
}

static void unpack(const char *at, size_t length, const struct vmb_program *const *catalogue,
                   struct vmb_command_list *list)
{
    for (const char *const end = at + length; at < end;) {
        struct vmb_listed_command command = {0};
        const size_t count = strtoul(at, NULL, 10);
        at += strlen(at) + 1;
        command.program = program_at(catalogue, at);
        for (size_t i = 0; i < count; i++, at += strlen(at) + 1)
            vmb_words_add(&command.words, at, strlen(at));
        list->command = vmb_reallocate(list->command, list->count + 1, sizeof command);
        list->command[list->count++] = command;
    }
}

bool vmb_read_commands(struct vmb_command_list *list, const char *path,
                       const struct vmb_program *const *catalogue, const struct vmb_comm *comm,
                       struct vmb_error *error)
{
    struct vmb_text packed = {0};
    if (!comm || comm->rank == 0)
        pack_file(path, catalogue, &packed, error);
    const bool is_read = comm ? vmb_agree(comm, error) : error->status == VMB_OK;
    if (is_read && comm) {
        packed.length = (size_t)vmb_comm_max(comm, (int64_t)packed.length);
        packed.chars = vmb_reallocate(packed.chars, packed.length, 1);
        vmb_comm_broadcast(comm, packed.chars, packed.length, 0);
    }
    if (is_read)
        unpack(vmb_text_string(&packed), packed.length, catalogue, list);
    vmb_text_free(&packed);
    return is_read;
}

void vmb_command_list_free(struct vmb_command_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        vmb_words_free(&list->command[i].words);
    free(list->command);
}
