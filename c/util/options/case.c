#include "options/case.h"

#include "base/heap.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#define MOST_CHANGES 64

/* Where the dimension is, or else the first free place. */
static size_t place_of(const struct vmb_case *item, const struct vmb_dimension *dimension)
{
    size_t place = 0;
    while (item->choice[place].dimension && item->choice[place].dimension != dimension)
        place++;
    return place;
}

void vmb_case_set_text(struct vmb_case *item, const struct vmb_dimension *dimension, uint64_t value,
                       const char *text)
{
    const size_t place = place_of(item, dimension);
    assert(place + 1 < VMB_MOST_CHOICES); /* the last ends the list */
    item->choice[place] = (struct vmb_choice){dimension, value, text};
}

void vmb_case_set(struct vmb_case *item, const struct vmb_dimension *dimension, uint64_t value)
{
    vmb_case_set_text(item, dimension, value,
                      dimension->keywords ? dimension->keywords[value] : NULL);
}

bool vmb_case_has(const struct vmb_case *item, const struct vmb_dimension *dimension)
{
    return item->choice[place_of(item, dimension)].dimension != NULL;
}

uint64_t vmb_case_get(const struct vmb_case *item, const struct vmb_dimension *dimension)
{
    return item->choice[place_of(item, dimension)].value;
}

void vmb_choice_value(const struct vmb_choice *choice, struct vmb_text *text)
{
    if (choice->text)
        vmb_text_add(text, "%s", choice->text);
    else
        vmb_text_add(text, "%" PRIu64, choice->value);
}

void vmb_case_label(const struct vmb_case *item, struct vmb_text *text)
{
    const char *const parts[] = {item->type ? item->type->name : NULL, vmb_op_name(item->op),
                                 item->heading};
    vmb_text_add(text, "size %" PRIu64, item->size);
    for (size_t i = 0; i < VMB_LENGTH(parts); i++) {
        if (parts[i] && *parts[i])
            vmb_text_add(text, ", %.*s", (int)strcspn(parts[i], "."), parts[i]);
    }
    for (const struct vmb_choice *choice = item->choice; choice->dimension; choice++) {
        if (choice->dimension->is_in_label) {
            vmb_text_add(text, ", %s ", choice->dimension->field);
            vmb_choice_value(choice, text);
        }
    }
}

void vmb_case_print(const struct vmb_case *item)
{
    printf("%s %s %" PRIu64 "%s%s\n", item->type ? item->type->name : "-",
           vmb_op_name(item->op) ? vmb_op_name(item->op) : "-", item->size,
           *item->heading ? " " : "", item->heading);
}

void vmb_case_record(const struct vmb_case *item, struct vmb_record *record)
{
    vmb_record_text(record, "benchmark", item->program);
    vmb_record_integer(record, "size", (int64_t)item->size);
    vmb_record_text(record, "datatype", item->type ? item->type->name : NULL);
    vmb_record_text(record, "op", vmb_op_name(item->op));
    for (const struct vmb_choice *choice = item->choice; choice->dimension; choice++) {
        const char *field = choice->dimension->field;
        if (field && choice->text)
            vmb_record_text(record, field, choice->text);
        else if (field && choice->dimension->is_flag)
            vmb_record_flag(record, field, choice->value);
        else if (field)
            vmb_record_integer(record, field, (int64_t)choice->value);
    }
}

static size_t append(struct vmb_option_value *all, size_t count,
                     const struct vmb_option_value *more)
{
    for (; more && more->name; more++) {
        assert(count + 1 < MOST_CHANGES);
        all[count++] = *more;
    }
    return count;
}

struct vmb_words vmb_case_arguments(const struct vmb_case *item, const struct vmb_command *command,
                                    const struct vmb_option_value *changes)
{
    char range[48], numbers[VMB_MOST_CHOICES][24];
    snprintf(range, sizeof range, "%" PRIu64 ":%" PRIu64, item->size, item->size);
    const struct vmb_option_value own[] = {{"message-size", item->size ? range : NULL},
                                           {"type", item->type ? item->type->name : NULL},
                                           {"op", vmb_op_name(item->op)},
                                           {"counts", item->size ? NULL : "0"},
                                           {"skip-cases", NULL},
                                           {"output", NULL},
                                           {"describe", NULL},
                                           {"events", NULL},
                                           {0}};
    struct vmb_option_value all[MOST_CHANGES] = {0};
    size_t count = append(all, append(all, 0, own), changes);
    for (size_t i = 0; item->choice[i].dimension; i++) {
        const struct vmb_choice *choice = &item->choice[i];
        const char *value = choice->text ? choice->text : numbers[i];
        snprintf(numbers[i], sizeof numbers[i], "%" PRIu64, choice->value);
        if (choice->dimension->is_flag)
            value = choice->value ? "" : NULL;
        count = append(all, count,
                       (const struct vmb_option_value[]){{choice->dimension->option, value}, {0}});
    }
    append(all, count, item->more_options);
    return vmb_command_arguments(command, all);
}

void vmb_case_list_add(struct vmb_case_list *list, const struct vmb_case *item)
{
    list->item = vmb_reallocate(list->item, list->count + 1, sizeof *item);
    list->item[list->count++] = *item;
}
