#include "rma.h"

static const char *const sync_keywords[] = {"lock",  "flush", "flush_local", "lock_all",
                                            "fence", "pscw",  NULL};
static const char *const window_keywords[] = {"create", "allocate", "dynamic", NULL};

const struct vmb_dimension rma_sync_dimension = {
    .field = "sync", .option = "sync-option", .keywords = sync_keywords};
const struct vmb_dimension rma_window_dimension = {
    .field = "window", .option = "win-options", .keywords = window_keywords};

static bool read_sync(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_keyword(text, sync_keywords, field, error);
}

static bool read_window_kind(const char *text, void *field, struct vmb_error *error)
{
    return vmb_parse_keyword(text, window_keywords, field, error);
}

const struct vmb_option rma_options[] = {
    {'w', "win-options", VMB_REQUIRED, "KIND", "allocate", read_window_kind,
     offsetof(struct rma_settings, window_kind), 0, "create, allocate or dynamic."},
    {'s', "sync-option", VMB_REQUIRED, "MODE", "flush", read_sync,
     offsetof(struct rma_settings, sync), 0,
     "lock, flush, flush_local, lock_all, fence or pscw; osu_put_bibw has only the last two."},
    {0, "rounds", VMB_REQUIRED, "COUNT", "1", vmb_read_positive,
     offsetof(struct rma_settings, rounds), 0,
     "With -c, the least number of fresh rounds before the timed loop, and after it."},
    {0},
};

const struct vmb_option_value rma_latency_defaults[] = {{"iterations", RMA_LATENCY_ITERATIONS},
                                                        {0}};
const struct vmb_option_value rma_bandwidth_defaults[] = {
    {"iterations", RMA_BANDWIDTH_ITERATIONS}, {"warmup", RMA_BANDWIDTH_WARMUP}, {0}};
