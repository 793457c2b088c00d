/* Evaluates patterns on the host: whole words in vector loops, the rest element by element. */
#include "data/pattern.h"

#include "base/sizes.h"
#include "data/probes.h"
#include "data/word_loops.h"

#include <inttypes.h>
#include <string.h>

#define REFILL_BYTES (8 * VMB_BLOCK_WORDS)

uint64_t vmb_pattern_words_from(const struct vmb_pattern *pattern)
{
    const bool fills_lanes = pattern->type->number_size <= 8 || pattern->words.widening;
    return fills_lanes ? pattern->probes : UINT64_MAX;
}

/* For long doubles that have no widening. */
static struct vmb_value tally_value(const struct vmb_pattern *pattern, uint64_t index)
{
    const uint64_t parts[2] = {vmb_word_at(&pattern->words, 2 * index) ^ pattern->words.invert,
                               vmb_word_at(&pattern->words, 2 * index + 1) ^ pattern->words.invert};
    return vmb_value_load(vmb_type(VMB_TYPE_C_DOUBLE_COMPLEX), parts);
}

static void write_element(const struct vmb_pattern *pattern, uint64_t index, unsigned char *to)
{
    if (pattern->kind == VMB_PATTERN_COPY)
        vmb_write_copied(pattern, index, to);
    else if (pattern->kind == VMB_PATTERN_TALLY)
        vmb_value_store(pattern->type, tally_value(pattern, index), to);
    else
        vmb_value_store(pattern->type, vmb_reduced_value(pattern, index), to);
}

static void write_elements(const struct vmb_pattern *pattern, uint64_t first, uint64_t count,
                           unsigned char *to)
{
    const uint64_t size = pattern->type->size;
    if (pattern->kind == VMB_PATTERN_CUSTOM) {
        pattern->generate(pattern->context, first, count, to);
    } else {
        for (uint64_t i = 0; i < count; i++)
            write_element(pattern, first + i, to + i * size);
    }
    for (uint64_t i = 0; pattern->inverted && i < count * size; i++)
        to[i] = (unsigned char)~to[i];
}

static void write_part_of_word(const struct vmb_word_recipe *recipe, uint64_t position,
                               uint64_t bytes, unsigned char *to)
{
    if (bytes == 0)
        return;
    const uint64_t word = vmb_word_at(recipe, position / 8);
    memcpy(to, (const char *)&word + position % 8, bytes);
}

static uint64_t elements_before_words(const struct vmb_pattern *pattern, uint64_t first,
                                      uint64_t count)
{
    const uint64_t start = vmb_pattern_words_from(pattern);
    return first < start ? vmb_min(count, start - first) : 0;
}

void vmb_pattern_write(const struct vmb_pattern *pattern, uint64_t first, uint64_t count,
                       void *elements)
{
    const uint64_t size = pattern->type->size, head = elements_before_words(pattern, first, count);
    write_elements(pattern, first, head, elements);

    unsigned char *to = (unsigned char *)elements + head * size;
    const uint64_t position = (first + head) * size, bytes = (count - head) * size;
    const uint64_t lead = vmb_min(bytes, -position % 8), words = (bytes - lead) / 8;
    const uint64_t done = lead + 8 * words;
    write_part_of_word(&pattern->words, position, lead, to);
    vmb_loops_for(&pattern->words)->write(&pattern->words, (position + lead) / 8, words, to + lead);
    write_part_of_word(&pattern->words, position + done, bytes - done, to + done);
}

static bool matches_by_writing(const struct vmb_pattern *pattern, uint64_t first, uint64_t count,
                               const unsigned char *from)
{
    if (count == 0)
        return true;
    unsigned char expected[1024] = {0};
    const uint64_t size = pattern->type->size, step = sizeof expected / size;
    for (uint64_t done = 0; done < count; done += step) {
        const uint64_t now = vmb_min(step, count - done);
        vmb_pattern_write(pattern, first + done, now, expected);
        if (memcmp(expected, from + done * size, now * size) == 0)
            continue;
        for (uint64_t i = 0; i < now; i++) {
            if (!vmb_elements_equal(pattern->type, pattern->op, expected + i * size,
                                    from + (done + i) * size))
                return false;
        }
    }
    return true;
}

bool vmb_pattern_matches(const struct vmb_pattern *pattern, uint64_t first, uint64_t count,
                         const void *elements)
{
    const unsigned char *from = elements;
    const uint64_t size = pattern->type->size;
    /* Groups of 8 elements start and end on a word. */
    uint64_t head = elements_before_words(pattern, first, count);
    head = vmb_min(count, head + -(first + head) % 8);
    const uint64_t body = (count - head) / 8 * 8, done = head + body;
    return matches_by_writing(pattern, first, head, from) &&
           vmb_loops_for(&pattern->words)
               ->match(&pattern->words, (first + head) * size / 8, body * size / 8,
                       from + head * size) &&
           matches_by_writing(pattern, first + done, count - done, from + done * size);
}

/* Whole blocks of words, in a row of elements that stays in the first cache. */
uint64_t vmb_pattern_refill(const struct vmb_pattern *pattern, const struct vmb_pattern *next,
                            uint64_t first, uint64_t count, void *elements)
{
    const uint64_t size = pattern->type->size, step = REFILL_BYTES / size;
    for (uint64_t done = 0, now = 0; done < count; done += now) {
        unsigned char *at = (unsigned char *)elements + done * size;
        now = vmb_min(count - done, step - (first + done) % step);
        if (!vmb_pattern_matches(pattern, first + done, now, at))
            return done;
        vmb_pattern_write(next, first + done, now, at);
    }
    return count;
}

static void add_element(struct vmb_pattern pattern, uint64_t index, struct vmb_text *text)
{
    unsigned char element[VMB_LARGEST_ELEMENT] = {0};
    vmb_pattern_write(&pattern, index, 1, element);
    vmb_text_add(text, "%s", vmb_element_text(pattern.type, element).chars);
}

static void describe_tally(const struct vmb_pattern *pattern, uint64_t index, struct vmb_text *text)
{
    const uint64_t capacity = pattern->tally.capacity;
    add_element(vmb_tally_pattern(pattern->type, pattern->round, capacity, true, 0), index, text);
    vmb_text_add(text, " + %" PRIu64 " x ", pattern->tally.steps);
    add_element(vmb_tally_pattern(pattern->type, pattern->round, capacity, false, 1), index, text);
}

void vmb_pattern_describe_inputs(const struct vmb_pattern *pattern, uint64_t index,
                                 struct vmb_text *text)
{
    const uint32_t most_shown = 8;
    const struct vmb_contributors *from = &pattern->words.rule.from;
    const struct vmb_reduction reduction = {pattern->type, pattern->op, (int)from->ranks,
                                            pattern->count};
    if (pattern->inverted)
        return;
    if (pattern->kind == VMB_PATTERN_TALLY && pattern->tally.with_start)
        describe_tally(pattern, index, text);
    if (pattern->kind != VMB_PATTERN_REDUCTION || from->end - from->first < 2)
        return;
    for (uint32_t rank = from->first; rank < from->end; rank++) {
        vmb_text_add(text, "%s", rank > from->first ? ", " : "");
        if (rank - from->first == most_shown) {
            vmb_text_add(text, "and %" PRIu32 " more", from->end - rank);
            return;
        }
        add_element(vmb_reduction_pattern(reduction, pattern->round, (int)rank, (int)rank + 1),
                    index, text);
    }
}
