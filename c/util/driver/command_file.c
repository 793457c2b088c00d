#include "driver/command_file.h"

#include "base/files.h"
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

struct reader {
    const char *path;
    const struct vmb_program *const *catalogue;
    struct vmb_text packed; /* for each command its count of words, and the words, each with a 0 */
    struct vmb_error *error;
};

static const struct vmb_program *program_at(const struct vmb_program *const *catalogue,
                                            const char *path)
{
    while (*catalogue && strcmp((*catalogue)->name, basename(path)) != 0)
        catalogue++;
    return *catalogue;
}

static bool pack_line(void *context, char *line, uint64_t number)
{
    struct reader *reader = context;
    wordexp_t words;
    line += strspn(line, " \t");
    if (*line == '\0' || *line == '#')
        return true;
    if (wordexp(line, &words, WRDE_NOCMD | WRDE_UNDEF) != 0)
        return vmb_fail_at_line(
            reader->error, reader->path, number,
            "'%.200s' has an open quote, an unset variable, a command substitution or "
            "an unquoted one of |&;<>(){}",
            line);
    const char *first = words.we_wordc > 0 ? words.we_wordv[0] : "";
    if (!program_at(reader->catalogue, first))
        vmb_fail_at_line(reader->error, reader->path, number,
                         "'%s' is not a program that --describe lists", first);
    vmb_text_add(&reader->packed, "%zu%c", words.we_wordc, '\0');
    for (size_t i = 0; i < words.we_wordc; i++)
        vmb_text_add(&reader->packed, "%s%c", words.we_wordv[i], '\0');
    wordfree(&words);
    return reader->error->code == VMB_OK;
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
    struct reader reader = {.path = path, .catalogue = catalogue, .error = error};
    if ((!comm || comm->rank == 0) && vmb_read_lines(path, pack_line, &reader, error) &&
        !reader.packed.chars)
        vmb_fail(error, VMB_USAGE, "'%s' holds no command", path);
    struct vmb_text packed = reader.packed;
    const bool is_read = comm ? vmb_agree(comm, error) : error->code == VMB_OK;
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
