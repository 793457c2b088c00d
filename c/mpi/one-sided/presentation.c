#include "presentation.h"

#include "synchronize.h"

#include <inttypes.h>

static const char *const sync_keywords[] = {"lock",  "flush", "flush_local", "lock_all",
                                            "fence", "pscw",  NULL};
static const char *const sync_calls[] = {"MPI_Win_lock/unlock", "MPI_Win_flush",
                                         "MPI_Win_flush_local", "MPI_Win_lock_all/unlock_all",
                                         "MPI_Win_fence",       "MPI_Win_post/start/complete/wait"};
static const char *const window_keywords[] = {"create", "allocate", "dynamic", NULL};
static const char *const window_calls[] = {"MPI_Win_create", "MPI_Win_allocate",
                                           "MPI_Win_create_dynamic"};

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
     offsetof(struct rma_state, window_kind), 0, "create, allocate or dynamic."},
    {'s', "sync-option", VMB_REQUIRED, "MODE", "flush", read_sync, offsetof(struct rma_state, sync),
     0, "lock, flush, flush_local, lock_all, fence or pscw; osu_put_bibw has only the last two."},
    {0, "rounds", VMB_REQUIRED, "COUNT", "1", vmb_read_positive, offsetof(struct rma_state, rounds),
     0, "With -c, the least number of fresh rounds before the timed loop, and after it."},
    {0},
};

const struct vmb_default rma_latency_defaults[] = {{"iterations", RMA_LATENCY_ITERATIONS}, {0}};
const struct vmb_default rma_bandwidth_defaults[] = {RMA_BANDWIDTH_COUNTS, {0}};

const char *rma_sync_keyword(enum rma_sync sync)
{
    return sync_keywords[sync];
}

void rma_print_heading(const struct vmb_run *run, bool is_first)
{
    const struct rma_state *state = run->state;
    (void)is_first;
    vmb_print_title(run);
    printf("# Window creation: %s\n", window_calls[state->window_kind]);
    printf("# Synchronization: %s\n", sync_calls[state->sync]);
    if (run->job.ranks > 2)
        printf("# Origins: %d, all aiming at the last rank\n", run->job.ranks - 1);
    if (run->accelerator.staged && !run->accelerator.side[1]->is_host &&
        rma_is_passive((enum rma_sync)state->sync))
        printf("# A passive target cannot stage: its window is on the host while timed\n");
}

void rma_record_choices(const struct vmb_run *run, struct vmb_record *fields)
{
    const struct rma_state *state = run->state;
    vmb_record_text(fields, "window", window_keywords[state->window_kind]);
    vmb_record_text(fields, "sync", sync_keywords[state->sync]);
}

void rma_summarize(struct vmb_run *run)
{
    static const char rule[] = "-------------------------------------------";
    const struct rma_state *state = run->state;
    if (!run->settings.check.enabled || !(run->program->features & RMA_CONTENDS))
        return;
    struct vmb_text own = {0};
    if (state->failed_cases > 0)
        vmb_text_add(&own, "FAILED: %" PRIu64 " of %zu cases", state->failed_cases,
                     run->cases.count);
    else
        vmb_text_add(&own, "PASSED: %" PRIu64 " of %zu cases", state->passed_cases,
                     run->cases.count);
    struct vmb_words lines = vmb_job_gather_text(&run->job, own.chars);
    for (size_t rank = 0; rank < lines.count; rank++)
        printf("%s\nAtomic Data Validation results for Rank=%zu:\n%s\n%s\n", rule, rank,
               lines.word[rank], rule);
    vmb_words_free(&lines);
    vmb_text_free(&own);
}
