/* The options and cases of the one-sided programs, and what they print around their tables. */
#include "synchronize.h"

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

static const struct vmb_option options[] = {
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

static bool plan_cases(void *self, struct vmb_plan *plan, struct vmb_error *error)
{
    struct rma_settings *settings = self;
    if ((plan->program->features & RMA_IS_BIDIRECTIONAL) &&
        rma_is_passive((enum rma_sync)settings->sync))
        return vmb_fail(error, VMB_USAGE, "-s (--sync-option): '%s' is not one of fence, pscw",
                        rma_sync_dimension.keywords[settings->sync]);
    if (settings->window_kind == RMA_ALLOCATE && vmb_accelerator_in_use(&plan->accelerator))
        settings->window_kind = RMA_CREATE; /* MPI_Win_allocate gives only host memory */
    for (size_t i = 0; i < plan->cases.count; i++) {
        vmb_case_set(&plan->cases.item[i], &rma_window_dimension, (uint64_t)settings->window_kind);
        vmb_case_set(&plan->cases.item[i], &rma_sync_dimension, (uint64_t)settings->sync);
    }
    return true;
}

static void print_heading(const void *self, const struct vmb_plan *plan, int ranks, bool is_first)
{
    static const char *const window_calls[] = {"MPI_Win_create", "MPI_Win_allocate",
                                               "MPI_Win_create_dynamic"};
    static const char *const sync_calls[] = {
        "MPI_Win_lock/unlock",         "MPI_Win_flush", "MPI_Win_flush_local",
        "MPI_Win_lock_all/unlock_all", "MPI_Win_fence", "MPI_Win_post/start/complete/wait"};
    const struct rma_settings *settings = self;
    (void)is_first;
    vmb_print_title(plan);
    printf("# Window creation: %s\n", window_calls[settings->window_kind]);
    printf("# Synchronization: %s\n", sync_calls[settings->sync]);
    if (ranks > 2)
        printf("# Origins: %d, all aiming at the last rank\n", ranks - 1);
    if (plan->accelerator.staged && !plan->accelerator.side[1]->is_host &&
        rma_is_passive((enum rma_sync)settings->sync))
        printf("# A passive target cannot stage: its window is on the host while timed\n");
}

/* OMB's block of validation results for each rank. */
static void summarize(const struct vmb_plan *plan, const struct vmb_comm *comm,
                      const size_t *outcomes)
{
    static const char rule[] = "-------------------------------------------";
    if (!plan->settings.check.enabled || !(plan->program->features & RMA_CONTENDS))
        return;
    const bool has_failed = outcomes[VMB_FAILED] > 0;
    struct vmb_text own = {0};
    vmb_text_add(&own, "%s: %zu of %zu cases", has_failed ? "FAILED" : "PASSED",
                 outcomes[has_failed ? VMB_FAILED : VMB_PASSED], plan->cases.count);
    struct vmb_words lines = vmb_comm_gather_text(comm, own.chars);
    for (size_t rank = 0; rank < lines.count; rank++)
        printf("%s\nAtomic Data Validation results for Rank=%zu:\n%s\n%s\n", rule, rank,
               lines.word[rank], rule);
    vmb_words_free(&lines);
    vmb_text_free(&own);
}

const struct vmb_family rma_family = {
    .name = "one-sided",
    .traits = (const char *const[]){"contends", "bidirectional", NULL},
    .options = options,
    .size = sizeof(struct rma_settings),
    .sides = VMB_LAST_RANK_APART,
    .plan = plan_cases,
    .needs = rma_needs,
    .create = rma_create,
    .print_heading = print_heading,
    .summarize = summarize,
};
