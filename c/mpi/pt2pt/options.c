#include "pt2pt.h"

const struct vmb_dimension pt2pt_pairs_dimension = {.field = "pairs", .option = "num-pairs"};
const struct vmb_dimension pt2pt_window_dimension = {.field = "window_size",
                                                     .option = "window-size"};

static bool read_switch(const char *text, const char *off, const char *on, bool *field,
                        struct vmb_error *error)
{
    const char *const keywords[] = {off, on, NULL};
    int index = 0;
    const bool parsed = vmb_parse_keyword(text, keywords, &index, error);
    *field = index == 1;
    return parsed;
}

static bool read_buffers(const char *text, void *field, struct vmb_error *error)
{
    return read_switch(text, "single", "multiple", field, error);
}

static bool read_rate(const char *text, void *field, struct vmb_error *error)
{
    return read_switch(text, "0", "1", field, error);
}

#define AT(member) offsetof(struct pt2pt_settings, member)

const struct vmb_option pt2pt_options[] = {
    {'b', "buffer-num", VMB_REQUIRED, "single|multiple", "single", read_buffers,
     AT(buffer_per_slot), 0,
     "Whether the messages of a window share one buffer or each have their own, as they always "
     "do with -c."},
    {'p', "num-pairs", VMB_REQUIRED, "COUNT", NULL, vmb_read_positive, AT(pairs), PT2PT_HAS_RATE,
     "Use only this many pairs of ranks, and leave the others idle."},
    {'R', "print-rate", VMB_REQUIRED, "0|1", "1", read_rate, AT(prints_rate), PT2PT_HAS_RATE,
     "Whether to print the Messages/s column."},
    {'V', "vary-window", VMB_NO_ARGUMENT, NULL, NULL, vmb_read_flag, AT(varies_window),
     PT2PT_HAS_RATE, "Print a table for each window size 1, 2, 4 ... 128, unless -W picks one."},
    {'t', "num-test-calls", VMB_REQUIRED, "COUNT", NULL, vmb_read_number, AT(test_calls),
     VMB_HAS_WINDOW, "Has no effect. Accepted because OMB accepts it."},
    {0},
};

const struct vmb_option_value pt2pt_latency_defaults[] = {{"iterations", "8192:10000:1000"}, {0}};
const struct vmb_option_value pt2pt_bandwidth_defaults[] = {
    {"iterations", "8192:100:20"}, {"warmup", "8192:10:2"}, {0}};
