/* The life of every program: read the command, start MPI, sweep the cases, end with one status. */
#include "base/heap.h"
#include "run/budget.h"
#include "run/cases.h"
#include "run/description.h"
#include "run/emit.h"
#include "run/findings.h"
#include "run/program.h"
#include "run/watchdog.h"

#include <inttypes.h>
#include <stdlib.h>

bool vmb_agree(struct vmb_run *run)
{
    const int first = vmb_job_first_rank(&run->job, run->error.status != VMB_OK);
    if (first < 0)
        return true;
    if (first > 0 && first == run->job.rank) {
        const struct vmb_error own = run->error;
        run->error.status = VMB_OK;
        vmb_fail(&run->error, own.status, "rank %d: %s", first, own.message);
    }
    vmb_job_broadcast(&run->job, &run->error, sizeof run->error, first);
    return false;
}

struct vmb_round vmb_round(const struct vmb_run *run, uint64_t number)
{
    return (struct vmb_round){run->settings.seed, number, run->settings.wrap};
}

static bool read_command(struct vmb_run *run)
{
    const struct vmb_program *program = run->program;
    struct vmb_command *command = &run->command;
    vmb_command_accept(command, vmb_common_options, program->features, &run->settings);
    vmb_command_accept(command, program->engine->options, program->features, run->state);
    vmb_command_accept(command, vmb_accelerator_options, program->features, &run->accelerator);
    vmb_command_set_defaults(command, program->defaults);
    command->is_lenient = program->ignores_bad_arguments;
    return vmb_command_parse(command, run->argc, run->argv, &run->error);
}

static bool plan(struct vmb_run *run)
{
    const struct vmb_engine *engine = run->program->engine;
    return vmb_accelerator_choose(run) && vmb_plan_cases(run) &&
           (!engine->plan || engine->plan(run)) && vmb_settle_cases(run);
}

static void print_help(const struct vmb_run *run)
{
    printf("Usage: mpiexec -n RANKS %s [OPTIONS] [H|D|M H|D|M]\n\n"
           "Times %s and, with -c, checks every byte.\n\nOptions:\n",
           run->program->name, run->program->call);
    vmb_command_print_options(&run->command, stdout);
    printf("\nExit status: 0 done, 1 validation failed, 2 bad usage, 3 run-time error,\n"
           "4 timeout, 77 not supported.\n");
}

/* Answers what needs no MPI, and so no launcher. False if there is a benchmark to run. */
static bool answer_query(struct vmb_run *run)
{
    const struct vmb_settings *settings = &run->settings;
    const bool speaks = vmb_launcher_rank() == 0;
    if (settings->help && speaks)
        print_help(run);
    else if (settings->version && speaks)
        vmb_print_title(run);
    else if (settings->list_cases && plan(run) && speaks)
        vmb_print_cases(&run->cases);
    if (!settings->help && !settings->version && !settings->list_cases)
        return false;
    if (!vmb_flush_stdout(&run->error) || run->error.status != VMB_OK)
        vmb_diagnose(run->program->name, "%s", run->error.message);
    return true;
}

static bool open_workspace(struct vmb_run *run)
{
    struct vmb_placement placement;
    return vmb_accelerator_place(run, &placement) &&
           vmb_workspace_open(&run->workspace, placement, &run->error);
}

static bool open_output(struct vmb_run *run)
{
    /* Asked of rank 0 alone, whose command decides. */
    if (vmb_job_first_rank(&run->job, run->settings.output != NULL) != 0)
        return true;
    struct vmb_record description = {0};
    vmb_describe_run(run, &description);
    if (run->job.rank == 0)
        vmb_output_open(&run->output, run->settings.output, &run->error);
    return vmb_output_write(&run->output, &description, &run->error);
}

/* The output comes last, so that a refused command leaves an earlier file as it was. */
static bool set_up(struct vmb_run *run)
{
    const struct vmb_engine *engine = run->program->engine;
    bool (*const steps[])(struct vmb_run *) = {open_workspace,        engine->configure,
                                               vmb_check_memory,      engine->open,
                                               vmb_open_mismatch_log, open_output};
    bool agreed = vmb_agree(run);
    for (size_t i = 0; agreed && i < VMB_LENGTH(steps); i++) {
        if (steps[i])
            steps[i](run);
        agreed = vmb_agree(run);
    }
    if (agreed && run->job.rank == 0 && run->settings.check.ignored)
        vmb_diagnose(run->program->name, "warning: '%s' after -c is ignored, as OMB ignores it",
                     run->settings.check.ignored);
    if (agreed && run->job.rank == 0 && run->command.ignored.status != VMB_OK)
        vmb_diagnose(run->program->name, "warning: ignored: %s", run->command.ignored.message);
    return agreed;
}

static void free_result(struct vmb_result *result)
{
    vmb_timing_free(&result->timing);
    vmb_row_free(&result->columns);
    vmb_row_free(&result->last_columns);
    vmb_record_free(&result->fields);
    vmb_text_free(&result->repeat);
}

struct tally {
    const struct vmb_case *last_row;
    const char *skip_reason;
    size_t failures;
};

static void run_case(struct vmb_run *run, const struct vmb_case *item, struct tally *tally)
{
    struct vmb_text description = {0};
    vmb_describe_case(item, &description);
    vmb_watchdog_case(description.chars, item->size);
    vmb_watchdog_call(run->program->call);
    vmb_text_free(&description);

    struct vmb_result result = {0};
    run->program->engine->measure(run, item, &result);
    if (vmb_agree(run)) {
        vmb_merge_verdicts(run, item, &result.verdict);
        if (run->job.rank == 0 && !result.skipped)
            vmb_print_row(run, item, tally->last_row, &result);
        if (run->job.rank == 0)
            vmb_write_result(run, item, &result);
        tally->failures += result.verdict.outcome == VMB_FAILED;
        if (result.skipped)
            tally->skip_reason = result.skipped;
        else
            tally->last_row = item;
        vmb_agree(run);
    }
    free_result(&result);
}

static void sweep(struct vmb_run *run)
{
    const bool goes_on = run->settings.keep_going || (run->program->features & VMB_HAS_PLAIN_CHECK);
    struct tally tally = {0};
    for (size_t i = 0; i < run->cases.count && (goes_on || tally.failures == 0); i++) {
        run_case(run, &run->cases.item[i], &tally);
        if (run->error.status != VMB_OK)
            return;
    }
    vmb_watchdog_case("", 0);
    if (run->program->engine->summarize)
        run->program->engine->summarize(run);
    if (!tally.last_row) {
        vmb_fail(&run->error, VMB_USAGE, "nothing was measured: %s", tally.skip_reason);
    } else if (tally.failures > 0) {
        if (!goes_on && run->job.rank == 0)
            printf("DATA VALIDATION ERROR: %s exited with status 1 on message size %" PRIu64 ".\n",
                   run->argv[0], tally.last_row->size);
        vmb_fail(&run->error, VMB_INVALID, "validation failed in %zu %s", tally.failures,
                 tally.failures == 1 ? "case" : "cases");
    }
}

static void conclude(struct vmb_run *run)
{
    vmb_flush_stdout(&run->error);
    vmb_output_end(&run->output, run->error.status, run->error.message, &run->error);
    if (run->job.rank == 0 && run->error.status != VMB_OK)
        vmb_diagnose(run->program->name, "%s", run->error.message);
    vmb_agree(run);
}

int vmb_main(const struct vmb_program *program, int argc, char **argv)
{
    struct vmb_run run = {.program = program, .argc = argc, .argv = argv, .accelerator.tag = ""};
    run.state = vmb_allocate(1, program->engine->state_size);
    const bool parsed = read_command(&run);
    if (!parsed || !answer_query(&run)) {
        /* Even a refused command starts MPI, so that one rank explains and all exit alike. */
        if (parsed)
            plan(&run);
        vmb_watchdog_start(&run);
        vmb_job_start(&run.job, run.settings.session, &run.error);
        vmb_watchdog_cover_job();
        if (set_up(&run))
            sweep(&run);
        conclude(&run);
    }
    vmb_watchdog_call("clean-up");
    if (program->engine->close)
        program->engine->close(&run);
    vmb_workspace_close(&run.workspace);
    if (run.job.started) {
        vmb_watchdog_call("MPI_Finalize");
        vmb_job_finish(&run.job);
        vmb_watchdog_stop();
    }
    free(run.state);
    free(run.cases.item);
    vmb_settings_free(&run.settings);
    vmb_command_free(&run.command);
    return (int)run.error.status;
}
