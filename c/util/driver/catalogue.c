/* A program's entry in the answer of --describe. */
#include "driver/task.h"

#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

static struct vmb_words traits_of(const struct vmb_program *program)
{
    const char *const *names = program->family->traits;
    struct vmb_words traits = {0};
    for (unsigned i = 0; names && names[i]; i++) {
        if (program->features & (unsigned)VMB_FIRST_FAMILY_FEATURE << i)
            vmb_words_add(&traits, names[i], strlen(names[i]));
    }
    return traits;
}

static struct vmb_words ops_of(const struct vmb_program *program)
{
    struct vmb_words ops = {0};
    for (enum vmb_op op = 0; op < VMB_OP_TOTAL; op++) {
        if ((program->ops & VMB_OP_BIT(op)) && vmb_op_name(op))
            vmb_words_add(&ops, vmb_op_name(op), strlen(vmb_op_name(op)));
    }
    return ops;
}

static void record_ranks(const struct vmb_task *by_default, struct vmb_record *record)
{
    const struct vmb_program *program = by_default->plan.program;
    struct vmb_record ranks = {0};
    vmb_record_integer(&ranks, "fewest", vmb_fewest_ranks(program));
    if (program->most_ranks)
        vmb_record_integer(&ranks, "most", program->most_ranks);
    else
        vmb_record_text(&ranks, "most", NULL);
    vmb_record_integer(&ranks, "by_default", vmb_usual_ranks(by_default));
    vmb_record_nest(record, "ranks", &ranks);
}

static void record_options(const struct vmb_plan *plan, struct vmb_record *record)
{
    static const char *const arguments[] = {"none", "required", "repeatable", "attached"};
    const struct vmb_command *command = &plan->command;
    struct vmb_record *options = vmb_allocate(command->slot_count, sizeof *options);
    for (size_t i = 0; i < command->slot_count; i++) {
        const struct vmb_option *option = command->slot[i].option;
        const char letter[] = {option->letter, '\0'};
        vmb_record_text(&options[i], "name", option->name);
        vmb_record_text(&options[i], "letter", *letter ? letter : NULL);
        vmb_record_text(&options[i], "argument", arguments[option->argument]);
        vmb_record_text(&options[i], "default", command->slot[i].fallback);
        vmb_record_flag(&options[i], "setting", vmb_is_setting(plan->program->family, option));
    }
    vmb_record_array(record, "options", options, command->slot_count);
    free(options);
}

static struct vmb_words values_in(const char *list)
{
    return list ? vmb_split(list, " ") : (struct vmb_words){0};
}

static struct vmb_record combined_option(const struct vmb_option *option)
{
    const enum vmb_stage stage = option->stage;
    struct vmb_record record = {0};
    vmb_record_text(&record, "option", option->name);
    vmb_record_words(&record, "values", values_in(option->tried));
    vmb_record_words(&record, "wider", values_in(option->drawn));
    vmb_record_text(&record, "role", stage == VMB_RUN ? "run" : stage == VMB_DATA ? "data" : "way");
    vmb_record_flag(&record, "always", option->is_always_given);
    vmb_record_text(&record, "refines", option->refines);
    vmb_record_text(&record, "replaced_by", option->replaced_by);
    return record;
}

static void record_combined(const struct vmb_plan *plan, struct vmb_record *record)
{
    const size_t slots =
        plan->program->features & VMB_IS_NOT_COMBINED ? 0 : plan->command.slot_count;
    struct vmb_record *combined = vmb_allocate(slots, sizeof *combined);
    size_t count = 0;
    for (enum vmb_stage stage = VMB_RUN; stage <= VMB_SHARED_WAY; stage++) {
        for (size_t i = 0; i < slots; i++) {
            const struct vmb_option *option = plan->command.slot[i].option;
            if (option->stage == stage && (option->tried || option->drawn))
                combined[count++] = combined_option(option);
        }
    }
    vmb_record_array(record, "combined", combined, count);
    free(combined);
}

void vmb_record_program(const struct vmb_program *program, struct vmb_record *record)
{
    static const char *const rows[] = {"sizes", "element", "single"};
    char *const no_arguments[] = {"", NULL};
    struct vmb_task by_default;
    vmb_task_read(&by_default, program, 1, no_arguments);
    vmb_record_text(record, "name", program->name);
    vmb_record_text(record, "family", program->family->name);
    vmb_record_text(record, "operation", program->operation);
    vmb_record_text(record, "call", program->call);
    vmb_record_words(record, "traits", traits_of(program));
    record_ranks(&by_default, record);
    vmb_record_text(record, "memory",
                    program->features & VMB_NEEDS_DEVICE ? vmb_gpu()->name : vmb_host_memory.name);
    vmb_record_text(record, "rows", rows[program->rows]);
    vmb_record_words(record, "ops", ops_of(program));
    vmb_describe_fields(program->family, record);
    record_options(&by_default.plan, record);
    record_combined(&by_default.plan, record);
    vmb_task_free(&by_default);
}
