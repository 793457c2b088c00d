/* The program's options, cases and heading, and its entry in the catalogue. */
#include "partitioned.h"

#include "config.h"

#include <inttypes.h>
#include <limits.h>

static const struct vmb_dimension partitions_dimension = {.field = "partitions",
                                                          .option = "partitions"};
static const struct vmb_dimension peers_dimension = {.field = "peers", .option = "peers"};

#define AT(member) offsetof(struct partitioned_settings, member)

static const struct vmb_option options[] = {
    {'q', "partitions", VMB_REQUIRED, "COUNT", "8", vmb_read_positive, AT(partitions),
     VMB_ABBREVIABLE,
     .help = "The parts of a message. A size is rounded down to whole elements in each.",
     .tried = "3", .drawn = "{1..64}"},
    {0, "peers", VMB_REQUIRED, "COUNT", NULL, vmb_read_positive, AT(peers), 0,
     .help = "Rank 0 exchanges with only this many ranks, and the others stay idle.", .tried = "1",
     .drawn = "{1..7}"},
    {'b', "buffer-num", VMB_REQUIRED, "single|multiple", NULL, NULL, AT(buffer_num),
     VMB_ABBREVIABLE, .help = "Has no effect. Accepted because OMB accepts it."},
    {0},
};

static bool plan_cases(void *self, struct vmb_plan *plan, struct vmb_error *error)
{
    const struct partitioned_settings *settings = self;
    struct vmb_case_list *cases = &plan->cases;
    size_t kept = 0;
#ifndef HAVE_MPI_PSEND_INIT
    vmb_fail(error, VMB_NO_PARTITIONED,
             "this build has no partitioned calls: MPI_Psend_init is missing");
#endif
    for (size_t i = 0; i < cases->count; i++) {
        struct vmb_case item = cases->item[i];
        if (item.count > 0 && item.count < settings->partitions)
            continue;
        item.count -= item.count % settings->partitions;
        item.size = item.count * item.type->size;
        vmb_case_set(&item, &partitions_dimension, settings->partitions);
        const struct vmb_case *last = &cases->item[kept ? kept - 1 : 0];
        if (kept == 0 || last->type != item.type || last->size != item.size)
            cases->item[kept++] = item;
    }
    cases->count = kept;
    if (kept == 0)
        vmb_fail(error, VMB_USAGE,
                 "-q (--partitions): '%" PRIu64 "' is more than the elements of any size; raise -m",
                 settings->partitions);
    return error->code == VMB_OK;
}

static bool fit(void *self, struct vmb_plan *plan, int ranks, struct vmb_error *error)
{
    struct partitioned_settings *settings = self;
    if (settings->peers == 0)
        settings->peers = (uint64_t)ranks - 1;
    if (settings->peers >= (uint64_t)ranks)
        return vmb_fail(error, VMB_WRONG_RANKS, "--peers: '%" PRIu64 "', but %d ranks leave %d",
                        settings->peers, ranks, ranks - 1);
    if (settings->peers * settings->partitions > INT_MAX)
        return vmb_fail(error, VMB_USAGE, "'--peers' times '-q' (--partitions) is more than %d",
                        INT_MAX);
    for (size_t i = 0; i < plan->cases.count; i++)
        vmb_case_set(&plan->cases.item[i], &peers_dimension, settings->peers);
    return true;
}

static const struct vmb_skip *skip(const void *self, const struct vmb_context *context)
{
    const struct partitioned_settings *settings = self;
    return vmb_message_skip(&context->settings->derived,
                            context->item->count / settings->partitions);
}

static void print_heading(const void *self, const struct vmb_plan *plan, int ranks, bool is_first)
{
    const struct partitioned_settings *settings = self;
    (void)ranks;
    if (!is_first)
        return;
    printf("\n");
    vmb_print_title(plan);
    printf("# Partitions: %" PRIu64 "\t\n", settings->partitions);
    if (settings->peers > 1)
        printf("# Peers: %" PRIu64 "\n", settings->peers);
}

static const struct vmb_family family = {
    .name = "partitioned",
    .options = options,
    .dimensions =
        (const struct vmb_dimension *const[]){&partitions_dimension, &peers_dimension, NULL},
    .size = sizeof(struct partitioned_settings),
    .sides = VMB_HALVES,
    .plan = plan_cases,
    .fit = fit,
    .skip = skip,
    .needs = partitioned_needs,
    .create = partitioned_create,
    .print_heading = print_heading,
};

static const struct vmb_option_value defaults[] = {{"iterations", "8192:10000:1000"}, {0}};

const struct vmb_program osu_partitioned_latency = {
    .name = "osu_partitioned_latency",
    .title = "OSU MPI@ Partitioned Latency Test",
    .call = "MPI_Psend_init/MPI_Precv_init",
    .operation = "partitioned",
    .family = &family,
    .features = VMB_HAS_TYPES | VMB_HAS_DERIVED | VMB_HAS_CALL_CHECK | VMB_HAS_COMM |
                VMB_HAS_BUFFERS | VMB_HAS_THREADS,
    .fewest_ranks = 2,
    .usual_largest_size = UINT64_C(4) << 20,
    .defaults = defaults,
};
