#include "run/cases.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void vmb_case_list_add(struct vmb_case_list *list, struct vmb_case item)
{
    list->item = vmb_reallocate(list->item, list->count + 1, sizeof item);
    list->item[list->count++] = item;
}

static void add_sizes(struct vmb_run *run, struct vmb_case item, const struct vmb_size_list *sizes)
{
    const struct vmb_size_list *counts = &run->settings.counts;
    const uint64_t element = item.type ? item.type->size : 1;
    if (run->program->rows != VMB_ROW_PER_SIZE) {
        item.count = run->program->rows == VMB_ROW_OF_ONE_ELEMENT;
        item.size = item.count * element;
        vmb_case_list_add(&run->cases, item);
        return;
    }
    for (size_t i = 0; i < (counts->count ? counts : sizes)->count; i++) {
        item.size = counts->count ? vmb_size_product(counts->size[i], element) : sizes->size[i];
        item.count = item.size / element;
        if (item.count > 0)
            vmb_case_list_add(&run->cases, item);
    }
}

static struct vmb_type_list types_to_run(const struct vmb_run *run)
{
    struct vmb_type_list types = {.count = !(run->program->features & VMB_HAS_TYPES)};
    if (vmb_derived_mixes_types(&run->settings.derived))
        return (struct vmb_type_list){{vmb_type(VMB_TYPE_BYTE)}, 1};
    for (size_t i = 0; i < run->settings.types.count; i++) {
        const struct vmb_type *type = run->settings.types.type[i];
        /* The standard allows no MPI_CHAR in reductions and atomics. */
        const bool as_number = run->program->ops && type->id == VMB_TYPE_CHAR;
        vmb_type_list_add(&types, as_number ? vmb_type(VMB_TYPE_SIGNED_CHAR) : type);
    }
    return types;
}

static struct vmb_op_list ops_to_run(const struct vmb_run *run)
{
    const unsigned ops = run->program->ops;
    if (run->program->features & VMB_HAS_OPS)
        return run->settings.ops;
    return (struct vmb_op_list){{ops ? (enum vmb_op)__builtin_ctz(ops) : VMB_OP_NONE}, 1};
}

static bool is_legal(const struct vmb_program *program, const struct vmb_type *type, enum vmb_op op)
{
    return op == VMB_OP_NONE || ((program->ops & VMB_OP_BIT(op)) && vmb_op_accepts(op, type));
}

static bool refuse_pair(struct vmb_run *run, const struct vmb_type *type, enum vmb_op op)
{
    const struct vmb_program *program = run->program;
    if (!(program->ops & VMB_OP_BIT(op)))
        return vmb_fail(&run->error, VMB_USAGE, "--op: '%s' is not allowed in %s", vmb_op_name(op),
                        program->call);
    struct vmb_text legal = {0};
    for (enum vmb_type_id id = 0; id < VMB_TYPE_TOTAL; id++) {
        if (vmb_op_accepts(op, vmb_type(id)))
            vmb_text_add(&legal, "%s%s", legal.length ? ", " : "", vmb_type(id)->name);
    }
    vmb_fail(&run->error, VMB_USAGE, "-T (--type): '%s' is not allowed with %s, which takes %s",
             type->name, vmb_op_name(op) ? vmb_op_name(op) : program->call, legal.chars);
    vmb_text_free(&legal);
    return false;
}

static bool some_case_holds_derived_type(struct vmb_run *run)
{
    const struct vmb_derived *derived = &run->settings.derived;
    const uint64_t fewest = vmb_derived_fewest_elements(derived);
    if (derived->kind == VMB_DERIVED_NONE)
        return true;
    for (size_t i = 0; i < run->cases.count; i++) {
        if (run->cases.item[i].count >= fewest)
            return true;
    }
    const struct vmb_type *type = run->cases.item[0].type;
    return vmb_fail(&run->error, VMB_USAGE,
                    "-D (--ddt): nothing to measure, since this datatype of %s needs a size of at "
                    "least %" PRIu64 "; raise -m",
                    type->name, vmb_size_product(fewest, type->size));
}

bool vmb_plan_cases(struct vmb_run *run)
{
    run->settings.derived.one_member_type = run->program->ops != 0;
    const struct vmb_type_list types = types_to_run(run);
    const struct vmb_op_list ops = ops_to_run(run);
    if (vmb_command_has(&run->command, "counts") && vmb_command_has(&run->command, "message-size"))
        return vmb_fail(&run->error, VMB_USAGE, "'--counts' replaces '-m'; give only one of them");
    struct vmb_size_list sizes =
        vmb_expand_sizes(&run->settings.sizes, run->program->usual_largest_size);
    bool any_legal = false;
    for (size_t t = 0; t < types.count; t++) {
        for (size_t o = 0; o < ops.count; o++) {
            if (!is_legal(run->program, types.type[t], ops.op[o]))
                continue;
            any_legal = true;
            add_sizes(run, (struct vmb_case){.type = types.type[t], .op = ops.op[o]}, &sizes);
        }
    }
    const uint64_t largest = sizes.size[sizes.count - 1];
    free(sizes.size);
    if (!types.type[0])
        return true;
    if (!any_legal)
        return refuse_pair(run, types.type[0], ops.op[0]);
    if (run->cases.count > 0)
        return some_case_holds_derived_type(run);
    return vmb_fail(&run->error, VMB_USAGE,
                    "-m (--message-size): nothing to measure, since '%" PRIu64
                    "' is less than one %s (%u bytes)",
                    largest, types.type[0]->name, types.type[0]->size);
}

bool vmb_settle_cases(struct vmb_run *run)
{
    struct vmb_case_list *cases = &run->cases;
    const uint64_t skipped = run->settings.skipped_cases;
    if (cases->count == 0)
        return vmb_fail(&run->error, VMB_USAGE, "nothing to measure: these options leave no size");
    if (skipped >= cases->count)
        return vmb_fail(&run->error, VMB_USAGE, "--skip-cases: '%" PRIu64 "' leaves none of %zu",
                        skipped, cases->count);
    cases->count -= skipped;
    memmove(cases->item, cases->item + skipped, cases->count * sizeof *cases->item);
    return true;
}

void vmb_print_cases(const struct vmb_case_list *cases)
{
    for (const struct vmb_case *item = cases->item; item < cases->item + cases->count; item++)
        printf("%s %s %" PRIu64 "%s%s\n", item->type ? item->type->name : "-",
               vmb_op_name(item->op) ? vmb_op_name(item->op) : "-", item->size,
               item->variant_name ? " " : "", item->variant_name ? item->variant_name : "");
}

void vmb_describe_case(const struct vmb_case *item, struct vmb_text *text)
{
    const char *const parts[] = {item->type ? item->type->name : NULL, vmb_op_name(item->op),
                                 item->variant_name};
    vmb_text_add(text, "size %" PRIu64, item->size);
    for (size_t i = 0; i < VMB_LENGTH(parts); i++) {
        if (parts[i])
            vmb_text_add(text, ", %.*s", (int)strcspn(parts[i], "."), parts[i]);
    }
}
