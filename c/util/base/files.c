#include "base/files.h"

#include "base/heap.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct file_id {
    dev_t device;
    ino_t inode;
};

/* For the whole process: one command of the runner must not replace the input of another. */
static struct {
    struct file_id *id;
    size_t count;
} inputs;

static bool is_input(const struct stat *file)
{
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.id[i].device == file->st_dev && inputs.id[i].inode == file->st_ino)
            return true;
    }
    return false;
}

void vmb_note_input(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || is_input(&file))
        return;
    inputs.id = vmb_reallocate(inputs.id, inputs.count + 1, sizeof *inputs.id);
    inputs.id[inputs.count++] = (struct file_id){file.st_dev, file.st_ino};
}

FILE *vmb_create_file(const char *path, struct vmb_error *error)
{
    struct stat existing;
    if (stat(path, &existing) == 0 && is_input(&existing)) {
        vmb_fail(error, VMB_USAGE, "'%s' is an input of this run; write to another file", path);
        return NULL;
    }
    FILE *file = fopen(path, "w");
    if (!file)
        vmb_fail(error, vmb_code_of_errno(errno), "cannot write '%s': %s", path, strerror(errno));
    return file;
}

bool vmb_fail_at_line(struct vmb_error *error, const char *path, uint64_t line, const char *format,
                      ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return vmb_fail(error, VMB_USAGE, "'%s', line %" PRIu64 ": %s", path, line, cause);
}

static void blank_out(char *line, const char *unwanted)
{
    for (char *found = strstr(line, unwanted); found; found = strstr(found, unwanted))
        memset(found, ' ', strlen(unwanted));
}

static bool read_text(const char *path, struct vmb_text *text, struct vmb_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return vmb_fail(error, VMB_USAGE, "cannot read '%s': %s", path, strerror(errno));
    char block[4096];
    bool is_text = true;
    for (size_t length = sizeof block; is_text && length == sizeof block;) {
        length = fread(block, 1, sizeof block, file);
        is_text = !memchr(block, '\0', length);
        vmb_text_add_bytes(text, block, length);
    }
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return vmb_fail(error, VMB_USAGE, "cannot read '%s': %s", path, strerror(failure));
    return is_text || vmb_fail(error, VMB_USAGE,
                               "'%s' holds zero bytes, as UTF-16 and binary files do; save it as "
                               "plain text or CSV in UTF-8",
                               path);
}

bool vmb_read_lines(const char *path, vmb_line_reader *read, void *context, struct vmb_error *error)
{
    struct vmb_text text = {0};
    bool is_read = read_text(path, &text, error);
    uint64_t number = 0;
    vmb_note_input(path);
    for (char *line = text.chars, *next = NULL; is_read && line && *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + strspn(end, "\r");
        next = *next == '\n' ? next + 1 : end + (*end != '\0');
        *end = '\0';
        blank_out(line, BYTE_ORDER_MARK);
        blank_out(line, NO_BREAK_SPACE);
        is_read = read(context, line, ++number);
    }
    vmb_text_free(&text);
    return is_read;
}
