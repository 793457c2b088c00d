#include "engine/measure.h"

#include "base/sizes.h"
#include "engine/arguments.h"
#include "engine/barrier_check.h"
#include "forms/form.h"
#include "run/handles.h"
#include "user_ops/binding.h"
#include "user_ops/cases.h"

#include <inttypes.h>

/* Returns NULL, or why the case is skipped. */
static const char *open_message(struct vmb_trial *trial)
{
    const char *skipped = NULL;
    if (trial->traits & VMB_NO_DATA)
        return NULL;
    if (vmb_user_op_of(trial->item)) {
        skipped = vmb_user_op_open(trial);
    } else {
        skipped = vmb_message_open(trial->run, trial->item, &trial->message);
        trial->arguments.op = vmb_mpi_op(trial->item->op);
    }
    if (!skipped)
        trial->extent = trial->message.span / trial->message.count;
    return skipped;
}

static void make_block_one_element(struct vmb_trial *trial)
{
    struct vmb_message *message = &trial->message;
    message->datatype = vmb_large_contiguous_type(message->datatype, message->count);
    message->owns_datatype = true;
    message->count = 1;
    trial->extent = message->span;
}

/* Collective. Past INT_MAX, takes the _c call, or else makes each block one element. */
static bool fit_counts(struct vmb_trial *trial)
{
    const struct vmb_root_choice *root = &trial->state->options.root;
    struct vmb_run *run = trial->run;
    vmb_trial_aim(trial, root->rotates ? run->job.rank : root->fixed);
    if (vmb_job_first_rank(&run->job, vmb_arguments_overflow(trial)) < 0)
        return true;
    if (VMB_HAVE_LARGE_COUNTS) {
        trial->arguments.large = true;
    } else if (!(trial->traits & (VMB_REDUCES | VMB_PEER_TYPES)) && !trial->place.uneven &&
               !trial->message.owns_datatype) {
        make_block_one_element(trial);
    } else {
        return vmb_fail(&run->error, VMB_UNSUPPORTED,
                        "size %" PRIu64 " takes a count or displacement past INT_MAX, and this "
                        "build has no %s_c; a wider type (-T) makes counts smaller",
                        trial->item->size, run->program->call);
    }
    vmb_trial_aim(trial, trial->place.root);
    return true;
}

/* The checks that the timed calls cannot make, or were too few to make. */
static void finish_checks(struct vmb_trial *trial, const struct vmb_timing *bare)
{
    const struct vmb_job *job = &trial->run->job;
    if (trial->traits & VMB_NO_DATA) {
        vmb_check_barrier(trial, bare);
        return;
    }
    uint64_t rounds = trial->state->options.root.rotates ? (uint64_t)job->ranks : 0;
    if (trial->item->op != VMB_OP_NONE) {
        uint64_t count = trial->message.count;
        if (trial->traits & VMB_PERSONAL)
            count = (uint64_t)vmb_job_sum(job, (int64_t)trial->arrangement.receive.block[0].count);
        rounds = vmb_max(rounds, count ? vmb_rounds_for_edges(count) : 0);
    }
    while (trial->calls < rounds)
        vmb_trial_untimed_call(trial);
}

static uint64_t elements_with_others(const struct vmb_blocks *blocks, int rank)
{
    uint64_t elements = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct vmb_block *block = &blocks->block[i];
        if (block->from != rank || (block->to != rank && block->to != VMB_EVERYONE))
            elements += block->count;
    }
    return elements;
}

/* Collective. What the busiest rank has to send or receive at least. */
static double bus_bytes(const struct vmb_trial *trial)
{
    const struct vmb_job *job = &trial->run->job;
    const struct vmb_collective *collective = trial->collective;
    const double payload = (double)trial->message.payload;
    if (trial->traits & VMB_REDUCES)
        return payload * (collective->bus_factor ? collective->bus_factor(job->ranks) : 1);
    const uint64_t elements = vmb_max(elements_with_others(&trial->arrangement.send, job->rank),
                                      elements_with_others(&trial->arrangement.receive, job->rank));
    return (double)vmb_job_max(job, (int64_t)elements) * payload / (double)trial->message.count;
}

static void record_case(const struct vmb_trial *trial, struct vmb_record *fields)
{
    const struct vmb_collective_options *options = &trial->state->options;
    const struct vmb_user_op *user_op = vmb_user_op_of(trial->item);
    char root[24] = "rotate";
    if (!options->root.rotates)
        snprintf(root, sizeof root, "fixed:%d", options->root.fixed);
    vmb_record_text(fields, "form", vmb_form.name);
    if (trial->traits & VMB_IN_PLACE)
        vmb_record_flag(fields, "in_place", options->in_place);
    if (trial->traits & VMB_ROOTED)
        vmb_record_text(fields, "root", root);
    if (trial->traits & VMB_PEER_COUNTS)
        vmb_record_flag(fields, "uneven", options->uneven);
    if (trial->traits & VMB_NEIGHBORS)
        vmb_record_text(fields, "topology", options->topology.text);
    if (user_op)
        vmb_record_text(fields, "user_op", user_op->name);
}

static void record_ranks(const struct vmb_trial *trial, const struct vmb_timing *bare,
                         struct vmb_record *fields)
{
    const bool is_slowest = bare->own_seconds >= bare->slowest_seconds;
    vmb_record_real(fields, "fastest_rank_us", bare->fastest_seconds * 1e6);
    vmb_record_real(fields, "slowest_rank_us", bare->slowest_seconds * 1e6);
    vmb_record_integer(fields, "slowest_rank", vmb_job_first_rank(&trial->run->job, is_slowest));
    if (!(trial->traits & VMB_NO_DATA))
        vmb_record_real(fields, "bus_bandwidth_mb_s", bus_bytes(trial) / 1e6 / bare->seconds);
}

/* Only a record has room for the ratio, so without --output the second timing is spared. */
static void compare_with_builtin(struct vmb_trial *trial, const struct vmb_timing *bare,
                                 struct vmb_record *fields)
{
    if (vmb_job_first_rank(&trial->run->job, trial->run->settings.output != NULL) != 0)
        return;
    struct vmb_timing builtin = {0};
    trial->arguments.op = MPI_SUM;
    vmb_trial_begin(trial);
    vmb_trial_time(trial, NULL, NULL, &builtin);
    vmb_trial_end(trial);
    vmb_record_real(fields, "builtin_us", builtin.seconds * 1e6);
    vmb_record_real(fields, "ratio_to_builtin", bare->seconds / builtin.seconds);
    vmb_timing_free(&builtin);
}

static void run_trial(struct vmb_trial *trial, struct vmb_result *result)
{
    vmb_trial_begin(trial);
    const struct vmb_timing bare = vmb_form.measure(trial, result);
    if (trial->run->settings.check.enabled)
        finish_checks(trial, &bare);
    vmb_trial_end(trial);
    record_ranks(trial, &bare, &result->fields);
    vmb_message_report(trial->run, &trial->message, result);
    if (!trial->element.op)
        return;
    vmb_user_op_report(trial, result);
    if (!trial->element.op->write)
        compare_with_builtin(trial, &bare, &result->fields);
}

void vmb_measure_collective(struct vmb_run *run, const struct vmb_case *item,
                            struct vmb_result *result)
{
    struct vmb_trial trial = {.run = run,
                              .state = run->state,
                              .collective = run->program->operation,
                              .traits = run->program->features,
                              .item = item,
                              .verdict = &result->verdict,
                              .arguments.form = vmb_form.kind,
                              .request = MPI_REQUEST_NULL};
    record_case(&trial, &result->fields);
    result->skipped = open_message(&trial);
    if (!result->skipped && fit_counts(&trial))
        run_trial(&trial, result);
    vmb_arguments_free(&trial);
    vmb_arrangement_free(&trial.arrangement);
    if (trial.element.op)
        vmb_user_op_close();
    vmb_message_close(&trial.message);
}
