/* Turns a finished case into a row of the table and a record. */
#include "driver/task.h"

#include "config.h"
#include "report/mismatch.h"

#include <string.h>

void vmb_print_title(const struct vmb_plan *plan)
{
    const char *title = plan->program->title;
    const size_t before = strcspn(title, "@");
    printf("# %.*s%s%s v%s\n", (int)before, title, title[before] ? plan->accelerator.tag : "",
           title + before + (title[before] != '\0'), PACKAGE_VERSION);
}

static bool starts_table(const struct vmb_case *item, const struct vmb_case *above)
{
    return !above || item->type != above->type || item->op != above->op ||
           strcmp(item->heading, above->heading) != 0;
}

static void print_heading(const struct vmb_task *task, const struct vmb_case *item, int ranks,
                          bool is_first)
{
    const struct vmb_plan *plan = &task->plan;
    const struct vmb_program *program = plan->program;
    if (program->family->print_heading) {
        program->family->print_heading(task->self, plan, ranks, is_first);
    } else if (is_first) {
        printf("\n");
        vmb_print_title(plan);
    }
    if (item->type && (!program->hides_default_type || vmb_command_has(&plan->command, "type")))
        printf("# Datatype: %s.\n", item->type->name);
    if (vmb_command_has(&plan->command, "op") && vmb_op_name(item->op))
        printf("# Operation: %s.\n", vmb_op_name(item->op));
    if (*item->heading)
        printf("# %s\n", item->heading);
    struct vmb_text uses = {0};
    vmb_uses_describe(&plan->settings.uses, &uses);
    if (uses.length > 0)
        printf("# Use: %s\n", uses.chars);
    vmb_text_free(&uses);
    vmb_accelerator_print(&plan->accelerator, ranks);
}

static const char *validation_word(const struct vmb_context *context)
{
    const enum vmb_outcome outcome = context->verdict->outcome;
    if (!context->settings->check.enabled)
        return NULL;
    if (context->program->features & VMB_HAS_PLAIN_CHECK)
        return vmb_outcome_name(outcome);
    return outcome == VMB_FAILED ? "Fail" : outcome >= VMB_PASSED ? "Pass" : "Skip";
}

void vmb_print_row(const struct vmb_task *task, const struct vmb_context *context,
                   const struct vmb_case *above, struct vmb_result *result)
{
    const struct vmb_program *program = context->program;
    if (program->family->print_result) {
        program->family->print_result(&task->plan, context->comm->ranks, result);
    } else {
        vmb_complete_row(result, context->settings, context->item->size,
                         program->latency_title ? program->latency_title : "Avg Latency(us)",
                         validation_word(context));
        if (starts_table(context->item, above)) {
            print_heading(task, context->item, context->comm->ranks, !above);
            printf("%s\n", vmb_text_string(&result->columns.titles));
        }
        printf("%s\n", vmb_text_string(&result->columns.values));
    }
    vmb_flush_stdout(context->error);
}

void vmb_write_result(const struct vmb_plan *plan, const struct vmb_context *context,
                      const struct vmb_skip *skipped, struct vmb_result *result,
                      struct vmb_output *output)
{
    const struct vmb_verdict *verdict = context->verdict;
    struct vmb_record record = {0};
    vmb_record_text(&record, "record", "result");
    vmb_case_record(context->item, &record);
    if (plan->program->counterpart)
        vmb_record_text(&record, "counterpart", plan->program->counterpart);
    vmb_record_integer(&record, "ranks", context->groups->world->ranks);
    vmb_accelerator_record(&plan->accelerator, &record);
    if (skipped) {
        vmb_record_text(&record, "reason", skipped->reason);
        vmb_record_text(&record, "code", vmb_code_name(skipped->code));
    } else {
        vmb_record_figures(result, &plan->settings, &record);
    }
    vmb_record_text(&record, "validation",
                    vmb_outcome_name(skipped ? VMB_SKIPPED : verdict->outcome));
    vmb_record_integer(&record, "checked_calls", (int64_t)verdict->checked_calls);
    vmb_record_integer(&record, "checked_bytes", (int64_t)verdict->checked_bytes);
    if (verdict->outcome >= VMB_WARNING) {
        struct vmb_text repeat = vmb_repeat_command(&plan->command, context->groups->world->ranks,
                                                    context->item, &result->timing);
        vmb_report_mismatch(context->item, verdict, repeat.chars, &record);
        vmb_text_free(&repeat);
    }
    vmb_output_write(output, &record, context->error);
}
