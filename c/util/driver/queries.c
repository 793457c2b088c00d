/* What a program can say without MPI, and so without a launcher. */
#include "driver/task.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "report/environment.h"
#include "report/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void record_words(struct vmb_record *record, const char *name, struct vmb_words words)
{
    vmb_record_list(record, name, words.word, words.count);
    vmb_words_free(&words);
}

static int fewest_ranks(const struct vmb_program *program)
{
    return program->fewest_ranks ? program->fewest_ranks : 1;
}

static void record_program(const struct vmb_plan *plan, struct vmb_record *record)
{
    static const char *const rows[] = {"sizes", "element", "single"};
    const struct vmb_program *program = plan->program;
    const char *const *names = program->family->traits;
    struct vmb_words traits = {0}, ops = {0};
    for (unsigned i = 0; names && names[i]; i++) {
        if (program->features & (unsigned)VMB_FIRST_FAMILY_FEATURE << i)
            vmb_words_add(&traits, names[i], strlen(names[i]));
    }
    for (enum vmb_op op = 0; op < VMB_OP_TOTAL; op++) {
        if ((program->ops & VMB_OP_BIT(op)) && vmb_op_name(op))
            vmb_words_add(&ops, vmb_op_name(op), strlen(vmb_op_name(op)));
    }
    struct vmb_record ranks = {0};
    vmb_record_integer(&ranks, "fewest", fewest_ranks(program));
    if (program->most_ranks)
        vmb_record_integer(&ranks, "most", program->most_ranks);
    else
        vmb_record_text(&ranks, "most", NULL);

    vmb_record_text(record, "name", program->name);
    vmb_record_text(record, "family", program->family->name);
    vmb_record_text(record, "operation", program->operation);
    vmb_record_text(record, "call", program->call);
    record_words(record, "traits", traits);
    vmb_record_nest(record, "ranks", &ranks);
    vmb_record_text(record, "memory",
                    program->features & VMB_NEEDS_DEVICE ? vmb_gpu()->name : vmb_host_memory.name);
    vmb_record_text(record, "rows", rows[program->rows]);
    record_words(record, "ops", ops);
    vmb_describe_fields(program->family, record);
    vmb_command_describe(&plan->command, record);
}

static void record_cases(const struct vmb_plan *plan, size_t count, struct vmb_record *record)
{
    struct vmb_record *cases = vmb_allocate(count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        const struct vmb_case *item = &plan->cases.item[i];
        struct vmb_record fields = {0};
        struct vmb_text label = {0};
        vmb_case_label(item, &label);
        vmb_case_record(item, &fields);
        vmb_record_integer(&cases[i], "number", (int64_t)item->number);
        vmb_record_text(&cases[i], "label", label.chars);
        vmb_record_nest(&cases[i], "fields", &fields);
        record_words(&cases[i], "arguments", vmb_case_arguments(item, &plan->command, NULL));
        vmb_text_free(&label);
    }
    vmb_record_array(record, "cases", cases, count);
    free(cases);
}

void vmb_describe_program(const struct vmb_program *program)
{
    struct vmb_task task;
    struct vmb_record record = {0};
    vmb_task_read(&task, program, 1, (char *[]){"", NULL});
    record_program(&task.plan, &record);
    vmb_print_record(&record);
    vmb_task_free(&task);
}

void vmb_describe_task(struct vmb_task *task, int ranks)
{
    const struct vmb_plan *plan = &task->plan;
    const struct vmb_comm_choice *comm = &plan->settings.uses.comm;
    struct vmb_group_sizes sizes;
    if (ranks == VMB_FEWEST_RANKS && comm->kind == VMB_COMM_INTER)
        ranks = comm->number ? comm->number + 1 : 2;
    else if (ranks == VMB_FEWEST_RANKS)
        ranks = (int)vmb_min(INT_MAX, (uint64_t)fewest_ranks(plan->program) *
                                          vmb_max(1, (uint64_t)comm->number));
    const bool runs = vmb_task_plan(task) &&
                      vmb_foresee_groups(comm, ranks, &sizes, &task->error) &&
                      vmb_task_fit(task, sizes);
    struct vmb_record record = {0};
    record_program(plan, &record);
    vmb_record_outcome(&record, &task->error);
    vmb_record_flag(&record, "session", plan->settings.session);
    vmb_record_flag(&record, "threads", vmb_needs_threads(plan));
    vmb_describe_environment(&record);
    record_cases(plan, runs ? plan->cases.count : 0, &record);
    vmb_print_record(&record);
    task->error.code = VMB_OK; /* the refusal was the answer */
}

static void print_help(const struct vmb_plan *plan)
{
    printf("Usage: mpiexec -n RANKS %s [OPTIONS] [H|D|M H|D|M]\n\n"
           "Times %s and, with -c, checks every byte.\n",
           plan->program->name, plan->program->call);
    vmb_command_print_options(&plan->command, stdout);
    printf("\nExit status: 0 done, 1 validation failed, 2 bad usage, 3 run-time error,\n"
           "4 timeout, 77 not supported.\n");
}

bool vmb_answer_query(struct vmb_task *task, bool speaks)
{
    const struct vmb_plan *plan = &task->plan;
    const struct vmb_settings *settings = &plan->settings;
    const bool is_read = task->error.code == VMB_OK;
    if (settings->describe) {
        if (!speaks)
            task->error.code = VMB_OK;
        else
            vmb_describe_task(task, settings->describe);
    } else if (!is_read || !(settings->help || settings->version || settings->list_cases)) {
        return false;
    } else if (settings->help || settings->version) {
        if (speaks)
            (settings->help ? print_help : vmb_print_title)(plan);
    } else if (vmb_task_plan(task)) {
        for (size_t i = 0; speaks && i < plan->cases.count; i++)
            vmb_case_print(&plan->cases.item[i]);
    }
    if (!vmb_flush_stdout(&task->error) || task->error.code != VMB_OK)
        vmb_diagnose(plan->program->name, "%s", task->error.message);
    return true;
}
