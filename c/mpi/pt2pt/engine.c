/* Plans, times and reports the cases of every point-to-point program. */
#include "link.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const varied_windows[] = {
    "Window size: 1",  "Window size: 2",  "Window size: 4",  "Window size: 8",
    "Window size: 16", "Window size: 32", "Window size: 64", "Window size: 128"};

static bool has(const struct vmb_run *run, unsigned feature)
{
    return run->program->features & feature;
}

static int window_of(const struct vmb_run *run, const struct vmb_case *item)
{
    if (!has(run, VMB_HAS_WINDOW))
        return 1;
    return (int)(item->variant ? item->variant : run->settings.window_size);
}

static void vary_window(struct vmb_case_list *cases)
{
    const struct vmb_case_list plain = *cases;
    *cases = (struct vmb_case_list){0};
    for (size_t power = 0; power < VMB_LENGTH(varied_windows); power++) {
        for (size_t i = 0; i < plain.count; i++) {
            struct vmb_case item = plain.item[i];
            item.variant = UINT64_C(1) << power;
            item.variant_name = varied_windows[power];
            vmb_case_list_add(cases, item);
        }
    }
    free(plain.item);
}

static bool plan(struct vmb_run *run)
{
    const struct pt2pt_operation *operation = run->program->operation;
    struct pt2pt_settings *settings = run->state;
    if (vmb_command_has(&run->command, "window-size"))
        settings->varies_window = false;
    if (settings->varies_window)
        vary_window(&run->cases);
    if (operation->persistent && run->settings.check.enabled &&
        run->settings.window_size > PT2PT_REPLY_TAG)
        return vmb_fail(&run->error, VMB_USAGE,
                        "-W (--window-size): '%" PRIu64 "' is more than the %d persistent requests "
                        "that -c can tell apart by their tags",
                        run->settings.window_size, PT2PT_REPLY_TAG);
    return true;
}

static bool configure(struct vmb_run *run)
{
    struct pt2pt_settings *settings = run->state;
    const int ranks = run->job.ranks;
    const bool has_pairs = has(run, PT2PT_HAS_PAIRS);
    if (ranks < 2 || (ranks > 2 && !has_pairs))
        return vmb_fail(&run->error, VMB_USAGE, "needs %s 2 ranks, and was started on %d",
                        has_pairs ? "at least" : "exactly", ranks);
    if (settings->pairs == 0)
        settings->pairs = (uint64_t)ranks / 2;
    return settings->pairs <= (uint64_t)ranks / 2 ||
           vmb_fail(&run->error, VMB_USAGE, "-p (--num-pairs): '%" PRIu64 "', but %d ranks make %d",
                    settings->pairs, ranks, ranks / 2);
}

static uint64_t footprint(const struct vmb_run *run, const struct vmb_case *item)
{
    const struct pt2pt_link outline = pt2pt_outline(run, window_of(run, item));
    return pt2pt_link_bytes(&outline, item->size);
}

static void line_up(void *context)
{
    const struct pt2pt_link *link = context;
    vmb_job_barrier(&link->run->job);
}

static double run_unchecked(void *context, uint64_t iterations, bool counts)
{
    (void)counts;
    return pt2pt_time_iterations(context, iterations);
}

static double checked_iteration(struct pt2pt_link *link)
{
    pt2pt_prepare_round(link);
    line_up(link);
    const double seconds = pt2pt_time_iterations(link, 1);
    line_up(link); /* a rank that checks makes no progress for its peer, who may still be timing */
    pt2pt_check_round(link);
    link->round++;
    return seconds;
}

static double run_checked(void *context, uint64_t iterations, bool counts)
{
    struct pt2pt_link *link = context;
    double seconds = 0;
    (void)counts;
    for (uint64_t i = 0; i < iterations; i++) {
        for (uint64_t repeat = 0; repeat < link->run->settings.validation_warmup; repeat++)
            checked_iteration(link);
        seconds += checked_iteration(link);
    }
    return seconds;
}

static void time_link(struct pt2pt_link *link, uint64_t size, struct vmb_timing *timing)
{
    const struct pt2pt_settings *settings = link->run->state;
    const bool checks = link->run->settings.check.enabled;
    const struct vmb_loop loop = {.context = link,
                                  .begin = line_up,
                                  .run = checks ? run_checked : run_unchecked,
                                  .times_each_call = checks,
                                  .timing_ranks = (int)settings->pairs};
    pt2pt_prepare_round(link); /* which touches every page */
    pt2pt_create_requests(link);
    vmb_time(link->run, size, &loop, timing);
    pt2pt_free_requests(link);
}

static void report(const struct pt2pt_link *link, const struct vmb_case *item,
                   struct vmb_result *result)
{
    const struct vmb_run *run = link->run;
    const struct pt2pt_settings *settings = run->state;
    const int window = window_of(run, item);
    vmb_message_report(run, &link->message, result);
    vmb_record_integer(&result->fields, "pairs", (int64_t)settings->pairs);
    if (link->operation->traffic == PT2PT_PING_PONG) {
        result->operations_per_iteration = 2;
        return;
    }
    const double ways = link->operation->traffic == PT2PT_EXCHANGE ? 2 : 1;
    const double messages = ways * (double)settings->pairs * window;
    const double rate = messages / result->timing.seconds;
    result->bytes_per_iteration = messages * (double)link->message.payload;
    vmb_record_integer(&result->fields, "window_size", window);
    vmb_record_real(&result->fields, "messages_per_s", rate);
    if (item->variant)
        vmb_text_add(&result->repeat, "-W %d", window);
    if (!has(run, PT2PT_HAS_RATE))
        return;
    vmb_row_key(&result->columns, "# Size", item->size);
    vmb_row_figure(&result->columns, "MB/s", vmb_figure(result, result->timing.seconds));
    if (settings->prints_rate)
        vmb_row_figure(&result->columns, "Messages/s", rate);
}

static void measure(struct vmb_run *run, const struct vmb_case *item, struct vmb_result *result)
{
    struct pt2pt_link link = pt2pt_outline(run, window_of(run, item));
    link.run = run;
    link.type = item->type;
    link.verdict = &result->verdict;
    result->skipped = vmb_message_open(run, item, &link.message);
    if (result->skipped)
        return;
#ifndef HAVE_MPI_PUT_C
    vmb_message_fit_int(&link.message);
#endif
    pt2pt_link_allocate(&link);
    if (vmb_job_first_rank(&run->job, run->error.status != VMB_OK) < 0) {
        time_link(&link, item->size, &result->timing);
        report(&link, item, result);
    }
    pt2pt_link_release(&link);
    vmb_message_close(&link.message);
}

static void print_heading(const struct vmb_run *run, bool is_first)
{
    const struct pt2pt_settings *settings = run->state;
    if (!is_first)
        return;
    if (!has(run, PT2PT_HAS_RATE))
        printf("\n");
    vmb_print_title(run);
    if (!has(run, PT2PT_HAS_RATE))
        return;
    printf("# [ pairs: %" PRIu64 " ] [ window size: ", settings->pairs);
    if (settings->varies_window)
        printf("varied ]\n");
    else
        printf("%" PRIu64 " ]\n", run->settings.window_size);
}

const struct vmb_engine pt2pt_engine = {
    .options = pt2pt_options,
    .state_size = sizeof(struct pt2pt_settings),
    .sides = VMB_HALVES,
    .plan = plan,
    .configure = configure,
    .footprint = footprint,
    .measure = measure,
    .print_heading = print_heading,
};
