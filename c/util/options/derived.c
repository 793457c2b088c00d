#include "options/derived.h"

#include "base/heap.h"
#include "base/sizes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A count of elements or members, which MPI's constructors take as an int. */
static bool read_amount(const char *text, uint64_t *amount, struct vmb_error *error)
{
    if (!vmb_parse_size(text, amount, error))
        return false;
    return (*amount >= 1 && *amount <= INT_MAX) ||
           vmb_fail(error, VMB_USAGE, "'%s' is not from 1 to %d", text, INT_MAX);
}

static bool read_vector(const char *stride, const char *block, struct vmb_derived *derived,
                        struct vmb_error *error)
{
    derived->kind = VMB_DERIVED_VECTOR;
    if (!read_amount(stride, &derived->stride, error) ||
        !read_amount(block, &derived->block, error))
        return false;
    return derived->block <= derived->stride ||
           vmb_fail(error, VMB_USAGE,
                    "blocks of '%s' at a stride of '%s' would overlap; the order is "
                    "vect:STRIDE:BLOCK",
                    block, stride);
}

static int by_displacement(const void *left, const void *right)
{
    const struct vmb_pair *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static bool refuse_overlap(const char *path, const struct vmb_pair *a, const struct vmb_pair *b,
                           struct vmb_error *error)
{
    const struct vmb_pair *earlier = a->line < b->line ? a : b, *later = earlier == a ? b : a;
    return vmb_fail_at_line(error, path, later->line,
                            "%" PRIu64 ",%" PRIu64 " overlaps %" PRIu64 ",%" PRIu64
                            " of line %" PRIu64 "; MPI cannot receive into overlapping blocks",
                            later->first, later->second, earlier->first, earlier->second,
                            earlier->line);
}

static bool read_indexed(const char *path, struct vmb_derived *derived, struct vmb_error *error)
{
    struct vmb_pair_list *entries = &derived->entries, *ascending = &derived->ascending;
    static const struct vmb_column columns[] = {
        {"displacement", "disp offset start pos index addr"}, {"length", "len count size"}};
    derived->kind = VMB_DERIVED_INDEXED;
    if (!vmb_read_pair_file(path, columns, entries, error))
        return false;
    ascending->pair = vmb_allocate(entries->count, sizeof *ascending->pair);
    ascending->capacity = entries->count;
    for (const struct vmb_pair *entry = entries->pair; entry < entries->pair + entries->count;
         entry++) {
        if (entry->second > INT_MAX)
            return vmb_fail_at_line(error, path, entry->line,
                                    "length '%" PRIu64 "' is more than %d; split the block",
                                    entry->second, INT_MAX);
        if (entry->second > 0)
            ascending->pair[ascending->count++] = *entry;
    }
    qsort(ascending->pair, ascending->count, sizeof *ascending->pair, by_displacement);
    for (size_t i = 1; i < ascending->count; i++) {
        const struct vmb_pair *entry = &ascending->pair[i], *before = entry - 1;
        if (before->first + before->second > entry->first)
            return refuse_overlap(path, before, entry, error);
    }
    return ascending->count > 0 ||
           vmb_fail(error, VMB_USAGE, "'%s' holds no data: every length is 0", path);
}

bool vmb_read_derived(const char *text, void *field, struct vmb_error *error)
{
    struct vmb_derived *derived = field;
    struct vmb_words parts = vmb_split(text, ":");
    const char *kind = parts.word[0];
    bool parsed = true;
    vmb_derived_free(derived);
    derived->text = text;
    if (vmb_same_keyword(kind, "cont") && parts.count == 1) {
        derived->kind = VMB_DERIVED_CONTIGUOUS;
    } else if (vmb_same_keyword(kind, "vect") && parts.count == 3) {
        parsed = read_vector(parts.word[1], parts.word[2], derived, error);
    } else if (vmb_same_keyword(kind, "indx") && parts.count >= 2) {
        const char *path = strchr(text, ':') + 1; /* which may have colons of its own */
        parsed = read_indexed(path + strspn(path, " "), derived, error);
    } else if (vmb_same_keyword(kind, "struct") && parts.count == 2) {
        derived->kind = VMB_DERIVED_STRUCT;
        parsed = read_amount(parts.word[1], &derived->members, error);
    } else if (vmb_same_keyword(kind, "random") && parts.count == 2) {
        derived->kind = VMB_DERIVED_RANDOM;
        parsed = vmb_read_number(parts.word[1], &derived->seed, error);
    } else if (vmb_same_keyword(kind, "empty") && parts.count == 1) {
        derived->kind = VMB_DERIVED_EMPTY;
    } else {
        parsed = vmb_fail(
            error, VMB_USAGE,
            "'%s' is not one of cont, vect:STRIDE:BLOCK, indx:FILE, struct:N, random:SEED, empty",
            text);
    }
    vmb_words_free(&parts);
    return parsed;
}

void vmb_derived_free(struct vmb_derived *derived)
{
    vmb_pair_list_free(&derived->entries);
    vmb_pair_list_free(&derived->ascending);
    *derived = (struct vmb_derived){.users = derived->users}; /* another option's */
}
