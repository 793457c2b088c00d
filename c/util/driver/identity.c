/* What tells one result from another, as the programs state it for `vmb`, which keeps no list. */
#include "driver/task.h"

#include "base/heap.h"
#include "options/digest.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct dimensions {
    const struct vmb_dimension *item[VMB_MOST_CHOICES];
    size_t count;
};

/* Those of every result, whatever its family. */
static const struct vmb_dimension basics[] = {{.field = "benchmark"},
                                              {.field = "datatype", .option = "type"},
                                              {.field = "op", .option = "op"},
                                              {.field = "ranks"},
                                              {.field = "memory", .option = "accelerator"}};

static void add_all(struct dimensions *all, const struct vmb_dimension *const *more)
{
    for (; more && *more; more++) {
        assert(all->count < VMB_LENGTH(all->item));
        all->item[all->count++] = *more;
    }
}

static struct dimensions dimensions_of(const struct vmb_family *family)
{
    struct dimensions all = {0};
    for (; all.count < VMB_LENGTH(basics); all.count++)
        all.item[all.count] = &basics[all.count];
    add_all(&all, family->dimensions);
    add_all(&all, vmb_shared_dimensions);
    return all;
}

bool vmb_declares_dimensions(const struct vmb_family *family, const struct vmb_case *item)
{
    const struct dimensions all = dimensions_of(family);
    for (const struct vmb_choice *choice = item->choice; choice->dimension; choice++) {
        size_t i = 0;
        while (i < all.count && all.item[i] != choice->dimension)
            i++;
        if (i == all.count && choice->dimension->field)
            return false;
    }
    return true;
}

void vmb_describe_fields(const struct vmb_family *family, struct vmb_record *record)
{
    const struct dimensions all = dimensions_of(family);
    struct vmb_words names = {0};
    for (size_t i = 0; i < all.count; i++)
        vmb_words_add(&names, all.item[i]->field, strlen(all.item[i]->field));
    vmb_record_words(record, "fields", names);
}

bool vmb_is_setting(const struct vmb_family *family, const struct vmb_option *option)
{
    const struct dimensions all = dimensions_of(family);
    for (size_t i = 0; i < all.count; i++) {
        const struct vmb_dimension *one = all.item[i];
        if (strcmp(one->option ? one->option : one->field, option->name) == 0)
            return false;
    }
    return !(option->needs & (VMB_CONDITION | VMB_NEUTRAL));
}

/* An option that keeps its default is left out, so that results from before it existed still find
 * their partners. */
static void add_setting(const struct vmb_option_slot *slot, struct vmb_record *settings)
{
    struct vmb_text value = vmb_given_text(slot);
    if (value.length == 0 && slot->given.count > 0)
        vmb_record_flag(settings, slot->option->name, true);
    else if (value.length > 0 && !(slot->fallback && vmb_same_keyword(value.chars, slot->fallback)))
        vmb_record_text(settings, slot->option->name, value.chars);
    vmb_text_free(&value);
}

static void add_condition(const struct vmb_option_slot *slot, struct vmb_record *conditions)
{
    struct vmb_text value = vmb_given_text(slot);
    if (value.length > 0 || slot->fallback)
        vmb_record_text(conditions, slot->option->name,
                        value.length ? value.chars : slot->fallback);
    vmb_text_free(&value);
}

void vmb_describe_identity(const struct vmb_task *task, struct vmb_record *run)
{
    const struct vmb_plan *plan = &task->plan;
    const struct vmb_family *family = plan->program->family;
    const struct dimensions all = dimensions_of(family);
    struct vmb_record identity = {0}, fields = {0}, settings = {0}, conditions = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (!all.item[i]->is_of_program)
            vmb_record_text(&fields, all.item[i]->field, all.item[i]->option);
    }
    for (size_t i = 0; i < plan->command.slot_count; i++) {
        const struct vmb_option_slot *slot = &plan->command.slot[i];
        if (slot->option->needs & VMB_CONDITION)
            add_condition(slot, &conditions);
        else if (vmb_is_setting(family, slot->option))
            add_setting(slot, &settings);
    }
    if (plan->settings.derived.kind == VMB_DERIVED_INDEXED)
        vmb_record_text(&conditions, "ddt-file",
                        vmb_pair_digest(&plan->settings.derived.entries).chars);
    if (family->describe)
        family->describe(task->self, run, &conditions);
    vmb_record_nest(&identity, "fields", &fields);
    vmb_record_nest(&identity, "settings", &settings);
    vmb_record_nest(&identity, "conditions", &conditions);
    vmb_record_nest(run, "identity", &identity);
}
