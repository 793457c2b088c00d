/* The hooks around the sweep: which cases can run, and the buffers that they share. */
#include "engine/engine.h"

#include "base/sizes.h"
#include "check/region.h"
#include "engine/blocks.h"
#include "engine/measure.h"
#include "forms/form.h"
#include "user_ops/cases.h"

#include <inttypes.h>

struct vmb_place vmb_place_in(const struct vmb_run *run, int root, uint64_t count)
{
    const struct vmb_collective_state *state = run->state;
    const bool may_be_in_place = !(run->program->features & VMB_ROOTED) || run->job.rank == root;
    return (struct vmb_place){.rank = run->job.rank,
                              .ranks = run->job.ranks,
                              .root = root,
                              .count = count,
                              .in_place = state->options.in_place && may_be_in_place,
                              .uneven = state->options.uneven};
}

static bool plan(struct vmb_run *run)
{
    struct vmb_collective_state *state = run->state;
    const struct vmb_collective_options *options = &state->options;
    if (vmb_form.kind != VMB_NONBLOCKING)
        state->compute.place = VMB_COMPUTE_ON_CPU;
    else if (run->accelerator.chosen && run->accelerator.chosen == vmb_gpu()->managed_on_device)
        run->accelerator.tag = "-MANAGED"; /* OMB's other titles have no tag for it */
    if (state->compute.place != VMB_COMPUTE_ON_CPU && !vmb_accelerator_take_device(run))
        return false;
    if (vmb_form.kind == VMB_PERSISTENT && options->root.rotates)
        return vmb_fail(&run->error, VMB_USAGE,
                        "-k (--root-rank): 'rotate' cannot apply to a persistent request, which "
                        "has one root; use fixed:RANK");
    if (vmb_form.kind == VMB_PERSISTENT && !VMB_HAVE_PERSISTENT)
        return vmb_fail(&run->error, VMB_UNSUPPORTED,
                        "this build has no persistent collectives: %s is missing",
                        run->program->call);
    return !options->user_ops || vmb_plan_user_ops(run, options->user_ops);
}

static bool apply_memory_limit(struct vmb_run *run, uint64_t limit)
{
    const unsigned traits = run->program->features;
    const bool is_broadcast = (traits & VMB_ROOT_SENDS) && !(traits & VMB_PERSONAL);
    const uint64_t largest =
        is_broadcast || (traits & VMB_REDUCES) ? limit : limit / (uint64_t)run->job.ranks;
    struct vmb_case_list *cases = &run->cases;
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        if (cases->item[i].size <= largest)
            cases->item[kept++] = cases->item[i];
    }
    if (kept == 0)
        return vmb_fail(&run->error, VMB_USAGE,
                        "-M (--mem-limit): '%" PRIu64 "' allows sizes up to %" PRIu64
                        ", which leaves nothing to measure",
                        limit, largest);
    if (kept < cases->count && run->job.rank == 0)
        vmb_diagnose(run->program->name, "warning: -M leaves out the sizes above %" PRIu64,
                     largest);
    cases->count = kept;
    return true;
}

static bool configure(struct vmb_run *run)
{
    struct vmb_collective_state *state = run->state;
    const struct vmb_collective_options *options = &state->options;
    if (run->job.ranks < 2)
        return vmb_fail(&run->error, VMB_USAGE, "needs at least 2 ranks, and was started on 1");
    if (options->root.fixed >= run->job.ranks)
        return vmb_fail(&run->error, VMB_USAGE,
                        "-k (--root-rank): '%d' is not a rank; they run from 0 to %d",
                        options->root.fixed, run->job.ranks - 1);
    if (options->memory_limit && !apply_memory_limit(run, options->memory_limit))
        return false;
    return !(run->program->features & VMB_NEIGHBORS) ||
           vmb_topology_open(run, &options->topology, &state->topology);
}

struct needs {
    uint64_t send, receive;
};

/* Raises `needs` to what one case takes, without building its datatype. */
static void cover_case(const struct vmb_run *run, const struct vmb_case *item, struct needs *needs)
{
    const struct vmb_collective_state *state = run->state;
    const struct vmb_user_op *user_op = vmb_user_op_of(item);
    uint64_t count = item->count, extent = item->type ? item->type->size : 0;
    if (user_op) {
        extent = vmb_user_element_in(run, item, &count).extent;
    } else if (vmb_command_has(&run->command, "ddt")) {
        extent *= count;
        count = 1;
    }
    /* With --uneven the counts depend on the root, so a rotation may have to try them all. */
    const struct vmb_root_choice *root = &state->options.root;
    const int roots = !root->rotates ? 1 : state->options.uneven ? run->job.ranks : 2;
    struct vmb_arrangement arrangement = {0};
    for (int i = 0; i < roots; i++) {
        const int first = root->rotates ? run->job.rank : root->fixed;
        const struct vmb_place place = vmb_place_in(run, (first + i) % run->job.ranks, count);
        vmb_arrangement_build(&arrangement, run->program->operation, &place,
                              &state->topology.neighbors);
        needs->send = vmb_max(needs->send, vmb_size_product(arrangement.send.extent, extent));
        needs->receive =
            vmb_max(needs->receive, vmb_size_product(arrangement.receive.extent, extent));
    }
    vmb_arrangement_free(&arrangement);
}

static uint64_t footprint(const struct vmb_run *run, const struct vmb_case *item)
{
    struct needs needs = {0};
    cover_case(run, item, &needs);
    return vmb_size_sum(needs.send, needs.receive);
}

/* Touches every page, since a rotating root first uses some of them in a timed call. */
static bool allocate(struct vmb_run *run, struct vmb_buffer *buffer, uint64_t bytes)
{
    const struct vmb_pattern noise =
        vmb_copy_pattern(vmb_type(VMB_TYPE_BYTE), vmb_round(run, UINT64_MAX), 0, 0);
    if (!vmb_buffer_allocate(buffer, &run->workspace, bytes))
        return false;
    vmb_fill((struct vmb_region){.buffer = buffer, .count = bytes}, &noise);
    return true;
}

static bool open_buffers(struct vmb_run *run)
{
    struct vmb_collective_state *state = run->state;
    struct needs needs = {0};
    for (size_t i = 0; i < run->cases.count; i++)
        cover_case(run, &run->cases.item[i], &needs);
    return allocate(run, &state->send, needs.send) &&
           allocate(run, &state->receive, needs.receive) && vmb_compute_open(&state->compute, run);
}

static void print_heading(const struct vmb_run *run, bool is_first)
{
    const struct vmb_collective_state *state = run->state;
    if (!is_first)
        return;
    if (run->program->features & VMB_NEIGHBORS)
        vmb_topology_print(&state->topology);
    printf("\n");
    vmb_print_title(run);
    printf("%s", vmb_form.legend);
}

static void close_engine(struct vmb_run *run)
{
    struct vmb_collective_state *state = run->state;
    vmb_compute_close(&state->compute);
    vmb_topology_close(&state->topology);
    vmb_buffer_release(&state->send);
    vmb_buffer_release(&state->receive);
}

const struct vmb_engine vmb_collective_engine = {
    .options = vmb_collective_option_table,
    .state_size = sizeof(struct vmb_collective_state),
    .plan = plan,
    .configure = configure,
    .footprint = footprint,
    .open = open_buffers,
    .measure = vmb_measure_collective,
    .print_heading = print_heading,
    .close = close_engine,
};
