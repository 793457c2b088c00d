#include "user_ops/cases.h"

#include "base/sizes.h"
#include "blocks.h"
#include "collective.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const struct vmb_dimension vmb_user_op_dimension = {.field = "user_op", .option = "user-op"};

static unsigned ops_named(const char *name)
{
    unsigned chosen = 0;
    for (unsigned i = 0; i < VMB_USER_OP_TOTAL; i++) {
        const bool is_gapped = vmb_user_ops[i].extent > vmb_user_ops[i].data_bytes;
        if (vmb_same_keyword(name, "all") || vmb_same_keyword(name, vmb_user_ops[i].name) ||
            (is_gapped && vmb_same_keyword(name, "gapped")))
            chosen |= 1U << i;
    }
    return chosen;
}

static bool refuse_name(const char *name, struct vmb_error *error)
{
    struct vmb_text names = {0};
    for (size_t i = 0; i < VMB_USER_OP_TOTAL; i++)
        vmb_text_add(&names, ", %s", vmb_user_ops[i].name);
    vmb_fail(error, VMB_USAGE, "'%s' is not one of all, gapped%s", name, names.chars);
    vmb_text_free(&names);
    return false;
}

bool vmb_read_user_ops(const char *text, void *field, struct vmb_error *error)
{
    struct vmb_words names = vmb_split(text, ",");
    bool parsed = true;
    for (size_t i = 0; parsed && i < names.count; i++) {
        const unsigned chosen = ops_named(names.word[i]);
        *(unsigned *)field |= chosen;
        parsed = chosen || refuse_name(names.word[i], error);
    }
    vmb_words_free(&names);
    return parsed;
}

/* --counts counts an op's own elements, or the doubles of a pivot record. */
static void add_cases_with_own_type(struct vmb_plan *plan, struct vmb_case item,
                                    const struct vmb_size_list *sizes)
{
    const struct vmb_size_list *counts = &plan->settings.counts;
    const struct vmb_user_op *op = vmb_user_op_of(&item);
    item.type = vmb_type(op->type);
    for (size_t i = 0; i < (counts->count ? counts : sizes)->count; i++) {
        if (!counts->count)
            item.size = sizes->size[i];
        else if (op->extent)
            item.size = vmb_size_product(counts->size[i], op->extent);
        else
            item.size = vmb_size_product(counts->size[i] + 1, sizeof(double));
        item.count = item.size / item.type->size;
        if (item.size >= (op->extent ? op->extent : VMB_SMALLEST_PIVOT_RECORD))
            vmb_case_list_add(&plan->cases, &item);
    }
}

bool vmb_plan_user_ops(struct vmb_plan *plan, unsigned chosen, struct vmb_error *error)
{
    if (vmb_command_has(&plan->command, "op"))
        return vmb_fail(error, VMB_USAGE, "'--user-op' replaces '--op'; give only one of them");
    const struct vmb_case_list sums = plan->cases;
    const struct vmb_size_list sizes =
        vmb_expand_sizes(&plan->settings.sizes, plan->program->usual_largest_size);
    plan->cases = (struct vmb_case_list){0};
    for (unsigned i = 0; i < VMB_USER_OP_TOTAL; i++) {
        struct vmb_case item = {0};
        if (!(chosen & 1U << i))
            continue;
        vmb_case_set_text(&item, &vmb_user_op_dimension, i, vmb_user_ops[i].name);
        snprintf(item.heading, sizeof item.heading, "User op: %s.", vmb_user_ops[i].name);
        if (vmb_user_ops[i].write)
            add_cases_with_own_type(plan, item, &sizes);
        for (size_t j = 0; !vmb_user_ops[i].write && j < sums.count; j++) {
            item.type = sums.item[j].type;
            item.size = sums.item[j].size;
            item.count = sums.item[j].count;
            vmb_case_list_add(&plan->cases, &item);
        }
    }
    free(sums.item);
    free(sizes.size);
    return plan->cases.count > 0 ||
           vmb_fail(error, VMB_USAGE,
                    "-m (--message-size): nothing to measure, since one element of a user op "
                    "takes 16 bytes, or 24 if it is gapped");
}

const struct vmb_user_op *vmb_user_op_of(const struct vmb_case *item)
{
    return vmb_case_has(item, &vmb_user_op_dimension)
               ? &vmb_user_ops[vmb_case_get(item, &vmb_user_op_dimension)]
               : NULL;
}

struct vmb_user_element vmb_user_element_in(const struct vmb_context *context, uint64_t *count)
{
    const struct vmb_case *item = context->item;
    const struct vmb_user_op *op = vmb_user_op_of(item);
    /* A record cannot be split, so a reduction that scatters has one for each rank. */
    const uint64_t records =
        context->program->features & VMB_PERSONAL
            ? vmb_shortest_even_split(context->comm->ranks, context->comm->first_group)
            : 1;
    const struct vmb_user_element element = vmb_user_element(op, item->type, item->size / records);
    *count = item->size / element.extent;
    if (op->write && !op->extent)
        *count = *count >= records ? records : 0;
    return element;
}

const struct vmb_skip *vmb_user_op_skip(const struct vmb_context *context)
{
    static const struct vmb_skip too_small = {
        VMB_SMALL_FOR_PIVOT, "the size leaves no room for a pivot record for each rank"};
    static const struct vmb_skip too_large = {VMB_LARGE_FOR_PIVOT,
                                              "a pivot record can have at most INT_MAX doubles"};
    uint64_t count = 0;
    const struct vmb_user_element element = vmb_user_element_in(context, &count);
    if (count == 0 && element.op->write)
        return &too_small;
    return element.data_bytes / element.type->size > INT_MAX ? &too_large : NULL;
}
