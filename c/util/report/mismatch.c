#include "report/mismatch.h"

#include "memory/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static void describe_mismatch(const struct vmb_case *item, const struct vmb_verdict *verdict,
                              struct vmb_text *text)
{
    const struct vmb_mismatch *mismatch = &verdict->mismatch;
    vmb_text_add(text, "%s: rank %d, %s, ",
                 verdict->outcome == VMB_FAILED ? "validation failed" : "warning", mismatch->rank,
                 mismatch->call);
    vmb_case_label(item, text);
    vmb_text_add(text, ": %s", mismatch->what);
    if (mismatch->wrong_elements > 0)
        vmb_text_add(text,
                     ", round %" PRIu64 ", index %" PRId64 ": expected %s, observed %s; %" PRIu64
                     " wrong",
                     mismatch->round, mismatch->index, mismatch->expected.chars,
                     mismatch->observed.chars, mismatch->wrong_elements);
    if (mismatch->wrong_elements > 0 && mismatch->inputs[0])
        vmb_text_add(text, "; inputs %s", mismatch->inputs);
    const bool has_device = strcmp(mismatch->device, vmb_host_memory.name) != 0;
    vmb_text_add(text, " (on %s%s%s)", mismatch->host, has_device ? ", " : "",
                 has_device ? mismatch->device : "");
}

bool vmb_make_log_folder(const char *folder, struct vmb_error *error)
{
    if (mkdir(folder, 0777) == 0)
        return true;
    return vmb_fail(error, errno == EEXIST ? VMB_USAGE : vmb_code_of_errno(errno),
                    "-clog: cannot make the new folder '%s': %s", folder, strerror(errno));
}

void vmb_log_mismatch(const char *folder, const struct vmb_case *item,
                      const struct vmb_verdict *verdict, struct vmb_error *error)
{
    struct vmb_text path = {0}, line = {0};
    vmb_text_add(&path, "%s/log-%d.log", folder, verdict->mismatch.rank);
    describe_mismatch(item, verdict, &line);
    mkdir(folder, 0777); /* this node may not share rank 0's file system */
    FILE *log = fopen(path.chars, "a");
    if (log)
        fprintf(log, "%s\n", line.chars);
    if (!log || fclose(log) != 0)
        vmb_fail(error, vmb_code_of_errno(errno), "cannot write '%s': %s", path.chars,
                 strerror(errno));
    vmb_text_free(&path);
    vmb_text_free(&line);
}

void vmb_merge_verdicts(const struct vmb_comm *comm, struct vmb_verdict *verdict)
{
    struct vmb_mismatch *mismatch = &verdict->mismatch;
    const enum vmb_outcome worst = (enum vmb_outcome)vmb_comm_max(comm, verdict->outcome);
    if (worst >= VMB_WARNING)
        vmb_comm_broadcast(comm, mismatch, sizeof *mismatch,
                           vmb_comm_first_rank(comm, verdict->outcome == worst));
    verdict->outcome = worst;
    verdict->checked_calls = (uint64_t)vmb_comm_max(comm, (int64_t)verdict->checked_calls);
    verdict->checked_bytes = (uint64_t)vmb_comm_sum(comm, (int64_t)verdict->checked_bytes);
}

struct vmb_text vmb_repeat_command(const struct vmb_command *command, int ranks,
                                   const struct vmb_case *item, const struct vmb_timing *timing)
{
    char iterations[24], warmup[24];
    snprintf(iterations, sizeof iterations, "%" PRIu64, timing->iterations);
    snprintf(warmup, sizeof warmup, "%" PRIu64, timing->warmup);
    const struct vmb_option_value changes[] = {
        {"validation", NULL},
        {"iterations", timing->iterations ? iterations : NULL},
        {"warmup", timing->iterations ? warmup : NULL},
        {0}};
    struct vmb_words arguments = vmb_case_arguments(item, command, changes);
    struct vmb_text text = {0};
    vmb_text_add(&text, "mpiexec -n %d", ranks);
    vmb_text_add_shell_word(&text, command->argv[0]);
    vmb_text_add(&text, " -c");
    for (size_t i = 0; i < arguments.count; i++)
        vmb_text_add_shell_word(&text, arguments.word[i]);
    vmb_words_free(&arguments);
    return text;
}

void vmb_report_mismatch(const struct vmb_case *item, const struct vmb_verdict *verdict,
                         const char *repeat, struct vmb_record *record)
{
    const struct vmb_mismatch *mismatch = &verdict->mismatch;
    struct vmb_text line = {0};
    describe_mismatch(item, verdict, &line);
    vmb_diagnose(item->program, "%s\n  repeat with: %s", line.chars, repeat);

    struct vmb_record fields = {0};
    vmb_record_integer(&fields, "rank", mismatch->rank);
    vmb_record_text(&fields, "host", mismatch->host);
    vmb_record_text(&fields, "device", mismatch->device);
    vmb_record_text(&fields, "call", mismatch->call);
    vmb_record_text(&fields, "what", mismatch->what);
    if (mismatch->is_fetched)
        vmb_record_flag(&fields, "fetched", true);
    vmb_record_integer(&fields, "round", (int64_t)mismatch->round);
    vmb_record_integer(&fields, "index", mismatch->index);
    vmb_record_text(&fields, "inputs", mismatch->inputs);
    vmb_record_text(&fields, "expected", mismatch->expected.chars);
    vmb_record_text(&fields, "observed", mismatch->observed.chars);
    vmb_record_integer(&fields, "wrong_elements", (int64_t)mismatch->wrong_elements);
    vmb_record_text(&fields, "repeat", repeat);
    vmb_record_nest(record, "mismatch", &fields);
    vmb_text_free(&line);
}
