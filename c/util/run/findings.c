#include "run/findings.h"

#include "run/cases.h"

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
    vmb_describe_case(item, text);
    vmb_text_add(text, ": %s", mismatch->what);
    if (mismatch->wrong_elements == 0)
        return;
    vmb_text_add(
        text, ", round %" PRIu64 ", index %" PRId64 ": expected %s, observed %s; %" PRIu64 " wrong",
        mismatch->round, mismatch->index, mismatch->expected.chars, mismatch->observed.chars,
        mismatch->wrong_elements);
    if (mismatch->inputs[0])
        vmb_text_add(text, "; inputs %s", mismatch->inputs);
}

bool vmb_open_mismatch_log(struct vmb_run *run)
{
    const char *folder = run->settings.check.log_folder;
    if (!folder || run->job.rank != 0 || mkdir(folder, 0777) == 0)
        return true;
    return vmb_fail(&run->error, errno == EEXIST ? VMB_USAGE : VMB_RUNTIME,
                    "-clog: cannot make the new folder '%s': %s", folder, strerror(errno));
}

static void log_mismatch(struct vmb_run *run, const struct vmb_case *item,
                         const struct vmb_verdict *verdict)
{
    const char *folder = run->settings.check.log_folder;
    struct vmb_text path = {0}, line = {0};
    vmb_text_add(&path, "%s/log-%d.log", folder, run->job.rank);
    describe_mismatch(item, verdict, &line);
    mkdir(folder, 0777); /* this node may not share rank 0's file system */
    FILE *log = fopen(path.chars, "a");
    if (log)
        fprintf(log, "%s\n", line.chars);
    if (!log || fclose(log) != 0)
        vmb_fail(&run->error, VMB_RUNTIME, "cannot write '%s': %s", path.chars, strerror(errno));
    vmb_text_free(&path);
    vmb_text_free(&line);
}

void vmb_merge_verdicts(struct vmb_run *run, const struct vmb_case *item,
                        struct vmb_verdict *verdict)
{
    const struct vmb_job *job = &run->job;
    struct vmb_mismatch *mismatch = &verdict->mismatch;
    mismatch->rank = job->rank;
    if (!mismatch->call[0])
        snprintf(mismatch->call, sizeof mismatch->call, "%s", run->program->call);
    if (verdict->outcome >= VMB_WARNING && run->settings.check.log_folder)
        log_mismatch(run, item, verdict);

    const enum vmb_outcome worst = (enum vmb_outcome)vmb_job_max(job, verdict->outcome);
    if (worst >= VMB_WARNING)
        vmb_job_broadcast(job, mismatch, sizeof *mismatch,
                          vmb_job_first_rank(job, verdict->outcome == worst));
    verdict->outcome = worst;
    verdict->checked_calls = (uint64_t)vmb_job_max(job, (int64_t)verdict->checked_calls);
    verdict->checked_bytes = (uint64_t)vmb_job_sum(job, (int64_t)verdict->checked_bytes);
}

static void describe_repeat(const struct vmb_run *run, const struct vmb_case *item,
                            const struct vmb_result *result, struct vmb_text *text)
{
    struct vmb_text replaced = {0};
    vmb_text_add(&replaced,
                 "--message-size --counts --type --op --iterations --warmup --skip-cases --output "
                 "--validation %s",
                 vmb_text_string(&result->repeat));
    const unsigned features = run->program->features;
    vmb_text_add(text, "mpiexec -n %d", run->job.ranks);
    vmb_text_add_shell_word(text, run->argv[0]);
    vmb_text_add(text, " -c");
    vmb_command_repeat(&run->command, replaced.chars, text);
    vmb_text_free(&replaced);
    if (run->program->rows == VMB_ROW_PER_SIZE)
        vmb_text_add(text, " -m %" PRIu64 ":%" PRIu64, item->size, item->size);
    if ((features & VMB_HAS_TYPES) && item->type)
        vmb_text_add(text, " -T %s", item->type->name);
    if ((features & VMB_HAS_OPS) && vmb_op_name(item->op))
        vmb_text_add(text, " --op %s", vmb_op_name(item->op));
    if (result->timing.iterations > 0)
        vmb_text_add(text, " -i %" PRIu64 " -x %" PRIu64, result->timing.iterations,
                     result->timing.warmup);
    if (result->repeat.length > 0)
        vmb_text_add(text, " %s", result->repeat.chars);
}

void vmb_report_mismatch(const struct vmb_run *run, const struct vmb_case *item,
                         const struct vmb_result *result, struct vmb_record *record)
{
    const struct vmb_mismatch *mismatch = &result->verdict.mismatch;
    struct vmb_text line = {0}, repeat = {0};
    describe_mismatch(item, &result->verdict, &line);
    describe_repeat(run, item, result, &repeat);
    vmb_diagnose(run->program->name, "%s\n  repeat with: %s", line.chars, repeat.chars);

    struct vmb_record fields = {0};
    vmb_record_integer(&fields, "rank", mismatch->rank);
    vmb_record_text(&fields, "call", mismatch->call);
    vmb_record_text(&fields, "what", mismatch->what);
    vmb_record_integer(&fields, "round", (int64_t)mismatch->round);
    vmb_record_integer(&fields, "index", mismatch->index);
    vmb_record_text(&fields, "inputs", mismatch->inputs);
    vmb_record_text(&fields, "expected", mismatch->expected.chars);
    vmb_record_text(&fields, "observed", mismatch->observed.chars);
    vmb_record_integer(&fields, "wrong_elements", (int64_t)mismatch->wrong_elements);
    vmb_record_text(&fields, "repeat", repeat.chars);
    vmb_record_nest(record, "mismatch", &fields);
    vmb_text_free(&line);
    vmb_text_free(&repeat);
}
