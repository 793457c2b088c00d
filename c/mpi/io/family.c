#include "family.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "run/watchdog.h"
#include "signals.h"
#include "witness.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The driver starts a new table when the title's address changes. */
static const char *shared_title(struct vmb_words *titles, const char *title)
{
    if (titles->count == 0 || strcmp(titles->word[titles->count - 1], title) != 0) {
        titles->word = vmb_reallocate(titles->word, titles->count + 1, sizeof *titles->word);
        titles->word[titles->count++] = vmb_trimmed(title, strlen(title));
    }
    return titles->word[titles->count - 1];
}

void io_add_case(struct vmb_run *run, struct vmb_case item, struct io_variant variant,
                 const char *title)
{
    struct io_state *state = run->state;
    state->variant = vmb_reallocate(state->variant, state->variant_count + 1, sizeof variant);
    state->variant[state->variant_count] = variant;
    item.variant = state->variant_count++;
    item.variant_name = shared_title(&state->titles, title);
    vmb_case_list_add(&run->cases, item);
}

const struct io_variant *io_variant_of(const struct vmb_run *run, const struct vmb_case *item)
{
    return &((const struct io_state *)run->state)->variant[item->variant];
}

struct io_demand io_demand_of(const struct io_placement *placement)
{
    const uint64_t length = vmb_size_sum(io_end(placement), IO_MARGIN_BYTES);
    return (struct io_demand){length, length - placement->offset};
}

/* On a full disk, non-blocking writes crash Open MPI and hang MPICH. The disk is still the cause.
 */
static void on_sudden_end(void *context)
{
    static const char cause[] = "the run ends because no space is left on the disk of --dir\n";
    const struct io_state *state = context;
    const bool is_full = io_scratch_disk_is_full(&state->scratch);
    if (!state->settings.keep)
        io_scratch_remove(&state->scratch);
    if (is_full && write(STDERR_FILENO, cause, sizeof cause - 1) > 0)
        _exit(VMB_RUNTIME);
}

static bool make_file(struct vmb_run *run, struct io_demand demand)
{
    struct io_state *state = run->state;
    const char *folder = state->settings.folder;
    vmb_watchdog_call("the trial of --dir");
    io_check_size_limit(demand, &run->error);
    if (!vmb_agree(run))
        return false;
    vmb_watchdog_on_exit(on_sudden_end, state);
    if (!state->settings.keep)
        io_remove_on_signals(&state->scratch);
    if (run->job.rank == 0 && io_scratch_create(&state->scratch, folder, &run->error) &&
        !io_scratch_probe(&state->scratch, demand, &run->error)) {
        io_scratch_remove(&state->scratch);
        state->scratch.path[0] = '\0';
    }
    if (!vmb_agree(run))
        return false;
    vmb_job_broadcast(&run->job, &state->scratch, sizeof state->scratch, 0);
    if (run->job.rank == 0 && state->settings.keep)
        vmb_diagnose(run->program->name, "keeping '%s'", state->scratch.path);
    return access(state->scratch.path, R_OK | W_OK) == 0 ||
           vmb_fail(
               &run->error, VMB_RUNTIME,
               "--dir: cannot use '%s', which rank 0 made: %s; all ranks must share the folder",
               state->scratch.path, strerror(errno));
}

bool io_open(struct vmb_run *run,
             struct io_demand (*demand_of)(const struct vmb_run *, const struct vmb_case *))
{
    struct io_state *state = run->state;
    struct io_demand most = {0};
    uint64_t capacity = 0;
    for (size_t i = 0; i < run->cases.count; i++) {
        const struct vmb_case *item = &run->cases.item[i];
        const struct io_demand demand = demand_of(run, item);
        most.length = vmb_max(most.length, demand.length);
        most.room = vmb_max(most.room, demand.room);
        capacity = vmb_max(capacity, run->program->engine->footprint(run, item));
    }
    return make_file(run, most) && vmb_buffer_allocate(&state->buffer, &run->workspace, capacity);
}

void io_close(struct vmb_run *run)
{
    struct io_state *state = run->state;
    if (run->job.rank == 0 && !state->settings.keep)
        io_scratch_remove(&state->scratch);
    io_restore_signals();
    vmb_watchdog_on_exit(NULL, NULL);
    vmb_buffer_release(&state->buffer);
    vmb_words_free(&state->titles);
    free(state->variant);
    io_settings_free(&state->settings);
}

void io_print_heading(const struct vmb_run *run, bool writes, bool reads)
{
    const struct io_settings *settings = run->state;
    printf("\n");
    vmb_print_title(run);
    printf("# MPI_File_sync is %stimed%s.\n", settings->sync ? "" : "not ",
           writes && !settings->sync ? ", so writes can end in the page cache" : "");
    if (reads)
        printf("# Reads can come from the page cache.\n");
    for (size_t i = 0; i < settings->hints.keys.count; i++)
        printf("# Hint: %s=%s\n", settings->hints.keys.word[i], settings->hints.values.word[i]);
}

void io_report_method(const struct io_variant *variant, struct vmb_result *result)
{
    const char *access_name = io_access_names[variant->access];
    const char *mode_name = io_mode_names[variant->mode];
    vmb_record_text(&result->fields, "access", access_name);
    vmb_record_text(&result->fields, "mode", mode_name);
    vmb_text_add(&result->repeat, "--access %s --mode %s", access_name, mode_name);
}
