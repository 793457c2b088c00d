#include "failure/events.h"

#include "base/activity.h"

#include <string.h>
#include <unistd.h>

#define LONGEST_EVENT 1000 /* srun --label breaks lines at 1 KiB */
#define LONGEST_EVENT_TEXT 600

/* Built by hand, since a signal handler may use neither stdio nor the heap. */
struct line {
    char chars[sizeof(struct vmb_error){0}.message];
    size_t length;
};

static void add(struct line *line, const char *text)
{
    while (*text && line->length + 2 < sizeof line->chars)
        line->chars[line->length++] = *text++;
}

static void add_number(struct line *line, long number)
{
    char digits[24] = "", *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    add(line, first);
}

static void add_name(struct line *line, const char *name)
{
    add(line, ",\"");
    add(line, name);
    add(line, "\":");
}

static void add_number_field(struct line *line, const char *name, long number)
{
    add_name(line, name);
    if (number == VMB_NO_NUMBER)
        add(line, "null");
    else
        add_number(line, number);
}

/* Bytes outside ASCII become '?', since the text may be cut anywhere. */
static void add_text_field(struct line *line, const char *name, const char *text)
{
    add_name(line, name);
    if (!text) {
        add(line, "null");
        return;
    }
    add(line, "\"");
    for (const size_t end = line->length + LONGEST_EVENT_TEXT;
         *text && line->length < end && line->length < LONGEST_EVENT; text++) {
        const char plain[] = {*text, '\0'};
        const unsigned char byte = (unsigned char)*text;
        add(line, byte == '"' || byte == '\\' ? "\\" : "");
        add(line, byte < ' ' ? " " : byte > '~' ? "?" : plain);
    }
    add(line, "\"");
}

static void send_line(struct line *line, int descriptor)
{
    line->chars[line->length++] = '\n';
    const ssize_t written = write(descriptor, line->chars, line->length);
    (void)written; /* there is nowhere left to report a failure */
}

static struct line begin_event(const char *name)
{
    struct line event = {0};
    add(&event, "#vmb-event {\"event\":\"");
    add(&event, name);
    add(&event, "\"");
    add_number_field(&event, "command", vmb_activity()->command);
    add_number_field(&event, "case", vmb_activity()->case_number);
    return event;
}

static void send_event(struct line *event, bool speaks)
{
    add(event, "}");
    if (speaks && vmb_activity()->sends_events)
        send_line(event, STDOUT_FILENO);
}

void vmb_tell(const char *name)
{
    struct line event = begin_event(name);
    send_event(&event, vmb_activity()->rank == 0);
}

void vmb_tell_end(const struct vmb_error *outcome, long results)
{
    struct line event = begin_event("end");
    add_number_field(&event, "results", results);
    add_number_field(&event, "status", vmb_status_of(outcome->code));
    add_text_field(&event, "code", vmb_code_name(outcome->code));
    add_text_field(&event, "message", outcome->message);
    send_event(&event, vmb_activity()->rank == 0);
}

/* Encoded as in a URL, so that every byte arrives. */
void vmb_tell_scratch_file(const char *path)
{
    static const char digits[] = "0123456789ABCDEF";
    struct line event = begin_event("scratch");
    add_name(&event, "path");
    add(&event, "\"");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        const bool is_plain = *at >= ' ' && *at <= '~' && !strchr("\"\\%", *at);
        const char plain[] = {(char)*at, '\0'},
                   coded[] = {'%', digits[*at / 16], digits[*at % 16], '\0'};
        add(&event, is_plain ? plain : coded);
    }
    add(&event, "\"");
    send_event(&event, true);
}

static const char *kind_of(enum vmb_code code)
{
    if (code == VMB_INVALID || code == VMB_RUNTIME)
        return "error";
    if (code == VMB_TIMEOUT)
        return "hang";
    return vmb_status_of(code) == 77 ? "unsupported" : vmb_code_name(code);
}

struct vmb_error vmb_tell_abort(struct vmb_abort cause)
{
    const struct vmb_activity *activity = vmb_activity();
    struct line message = {0}, diagnostic = {0}, event = begin_event("abort");
    const char *const parts[] = {
        cause.what,   " in ", activity->call, activity->case_text, cause.detail ? ": " : NULL,
        cause.detail, NULL};
    add(&message, "rank ");
    add_number(&message, activity->rank);
    add(&message, ": ");
    const char *text = message.chars + message.length;
    for (const char *const *part = parts; *part; part++)
        add(&message, *part);
    add(&message, activity->place);

    add_text_field(&event, "kind", kind_of(cause.code));
    add_text_field(&event, "code", vmb_code_name(cause.code));
    add_text_field(&event, "error_class", cause.error_class);
    add_number_field(&event, "rank", activity->rank);
    add_text_field(&event, "call", activity->call);
    add_number_field(&event, "status", vmb_status_of(cause.code) + cause.signal);
    add_text_field(&event, "message", message.chars);
    add_text_field(&event, "text", text);
    send_event(&event, true);
    add(&diagnostic, activity->program);
    add(&diagnostic, ": ");
    add(&diagnostic, message.chars);
    send_line(&diagnostic, STDERR_FILENO);

    struct vmb_error error = {.code = cause.code};
    memcpy(error.message, message.chars, sizeof error.message);
    return error;
}
