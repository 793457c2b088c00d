/* The options and cases of osu_all_pairs, and who takes part. */
#include "all_pairs.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/sizes.h"
#include "mpi/nodes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static bool read_link(const char *text, struct pairs_link *link, struct vmb_error *error)
{
    struct vmb_words ends = vmb_split(text, ":");
    uint64_t from = 0, to = 0;
    const bool parsed = ends.count == 2
                            ? vmb_parse_number(ends.word[0], 0, INT_MAX, &from, error) &&
                                  vmb_parse_number(ends.word[1], 0, INT_MAX, &to, error)
                            : false;
    vmb_words_free(&ends);
    *link = (struct pairs_link){(int)from, (int)to};
    return (parsed && from != to) ||
           vmb_fail(error, VMB_USAGE, "'%s' is not FROM:TO, with two different ranks", text);
}

static bool read_links(const char *text, void *field, struct vmb_error *error)
{
    struct pairs_list *list = field;
    struct vmb_words words = vmb_split(text, ",");
    bool parsed = true;
    list->link = vmb_reallocate(list->link, words.count, sizeof *list->link);
    for (list->count = 0; parsed && (size_t)list->count < words.count; list->count++)
        parsed = read_link(words.word[list->count], &list->link[list->count], error);
    vmb_words_free(&words);
    return parsed;
}

#define AT(member) offsetof(struct pairs_shared, member)

static const struct vmb_option options[] = {
    {0, "by", VMB_REQUIRED, "rank|node", "rank", NULL, AT(by_node), VMB_ABBREVIABLE,
     .help = "Pair all ranks, or the first rank of each host."},
    {0, "via", VMB_REQUIRED, "send|put|get|accumulate", "send", NULL, AT(via), VMB_ABBREVIABLE,
     .help = "The calls that move the data."},
    {0, "serial", VMB_NO_ARGUMENT, NULL, NULL, vmb_read_flag, AT(is_serial), VMB_ABBREVIABLE,
     .help = "Run one pair at a time."},
    {0, "sample", VMB_REQUIRED, "COUNT", NULL, vmb_read_positive, AT(sample), VMB_ABBREVIABLE,
     .help = "Give each only this many partners, which --seed picks."},
    {0, "links", VMB_REQUIRED, "FROM:TO,...", NULL, read_links, AT(listed), VMB_ABBREVIABLE,
     .help = "Run only these links between ranks, one at a time."},
    {0, "rounds", VMB_REQUIRED, "COUNT", "4", vmb_read_positive, AT(checked_rounds),
     VMB_CONDITION | VMB_ABBREVIABLE, .help = "With -c, the checked windows on each link."},
    {0},
};

static const struct vmb_dimension via_dimension = {
    .field = "via",
    .option = "via",
    .is_in_label = true,
    .keywords = (const char *const[]){"send", "put", "get", "accumulate"}};

static bool plan_cases(void *self, struct vmb_plan *plan, struct vmb_error *error)
{
    const struct pairs_shared *shared = self;
    const struct vmb_settings *settings = &plan->settings;
    const bool adds = shared->via == PAIRS_ACCUMULATE;
    if (vmb_wants_single_calls(settings) || settings->counters.events.count > 0)
        return vmb_fail(error, VMB_USAGE,
                        "'-z', '-G' and '-P' describe one link; use osu_latency or osu_bw");
    if (shared->listed.count > 0 && shared->sample > 0)
        return vmb_fail(error, VMB_USAGE, "'--links' leaves '--sample' nothing to choose");
    plan->call = pairs_calls[shared->via];
    for (struct vmb_case *item = plan->cases.item; item < plan->cases.item + plan->cases.count;
         item++) {
        item->type = vmb_type(adds ? VMB_TYPE_UNSIGNED : VMB_TYPE_BYTE);
        item->count = item->size / item->type->size;
        if (item->size % item->type->size != 0 || item->size > INT_MAX)
            return vmb_fail(error, VMB_USAGE,
                            "-m (--message-size): '%" PRIu64
                            "' is not a multiple of %u below 2 GiB",
                            item->size, item->type->size);
        vmb_case_set(item, &via_dimension, (uint64_t)shared->via);
    }
    return true;
}

static bool fit(void *self, struct vmb_plan *plan, int ranks, struct vmb_error *error)
{
    const struct pairs_list *listed = &((const struct pairs_shared *)self)->listed;
    (void)plan;
    for (const struct pairs_link *link = listed->link;
         listed->count > 0 && link < listed->link + listed->count; link++) {
        if (link->from >= ranks || link->to >= ranks)
            return vmb_fail(error, VMB_WRONG_RANKS, "--links: '%d:%d', but ranks run from 0 to %d",
                            link->from, link->to, ranks - 1);
    }
    return true;
}

static void take_first_of_each_node(const struct vmb_comm *comm, bool *is_member)
{
    struct vmb_nodes nodes = vmb_find_nodes(comm);
    vmb_share_nodes(comm, &nodes);
    bool *has_member = vmb_allocate((size_t)nodes.count, sizeof *has_member);
    for (int rank = 0; rank < comm->ranks; rank++) {
        is_member[rank] = !has_member[nodes.of_rank[rank]];
        has_member[nodes.of_rank[rank]] = true;
    }
    free(has_member);
    vmb_nodes_free(&nodes);
}

static bool open_schedule(void *self, const struct vmb_plan *plan, const struct vmb_groups *groups,
                          struct vmb_error *error)
{
    struct pairs_shared *shared = self;
    const struct vmb_comm *comm = &groups->own;
    const struct pairs_list *listed = &shared->listed;
    bool *is_member = vmb_allocate((size_t)comm->ranks, sizeof *is_member);
    int *member = vmb_allocate((size_t)comm->ranks, sizeof *member), members = 0;
    for (int i = 0; i < listed->count; i++)
        is_member[listed->link[i].from] = is_member[listed->link[i].to] = true;
    if (shared->by_node && listed->count == 0)
        take_first_of_each_node(comm, is_member);
    for (int rank = 0; rank < comm->ranks; rank++) {
        is_member[rank] |= !shared->by_node && listed->count == 0;
        if (is_member[rank])
            member[members++] = rank;
    }
    shared->takes_part = is_member[comm->rank];
    free(is_member);
    shared->schedule = (struct pairs_schedule){
        .is_serial = shared->is_serial, .listed = listed->link, .listed_count = listed->count};
    pairs_plan_rounds(&shared->schedule, member, members, shared->sample, plan->settings.seed);
    return members > 1 ||
           vmb_fail(error, VMB_ONE_NODE, "--by node needs 2 hosts, and all ranks are on '%s'",
                    vmb_host_name().chars);
}

static void close_schedule(void *self)
{
    struct pairs_shared *shared = self;
    pairs_schedule_free(&shared->schedule);
    free(shared->listed.link);
}

static struct vmb_needs needs(const void *self, const struct vmb_context *context)
{
    const struct pairs_shared *shared = self;
    const uint64_t slots = shared->takes_part ? context->settings->window_size : 0;
    return (struct vmb_needs){
        .buffers = {{vmb_size_product(slots, context->item->size), .copies = 1}}};
}

static void print_heading(const void *self, const struct vmb_plan *plan, int ranks, bool is_first)
{
    const struct pairs_shared *shared = self;
    (void)ranks, (void)is_first;
    printf("\n");
    vmb_print_title(plan);
    printf("# %s among %d %s, in windows of %" PRIu64 "\n", pairs_calls[shared->via],
           shared->schedule.members, shared->by_node ? "nodes" : "ranks",
           plan->settings.window_size);
}

static const struct vmb_family family = {
    .name = "all-pairs",
    .options = options,
    .dimensions = (const struct vmb_dimension *const[]){&via_dimension, NULL},
    .size = sizeof(struct pairs_shared),
    .plan = plan_cases,
    .fit = fit,
    .open = open_schedule,
    .close = close_schedule,
    .needs = needs,
    .create = pairs_create,
    .print_heading = print_heading,
};

static const struct vmb_option_value defaults[] = {{"message-size", "8,1M"}, {"window-size", "16"},
                                                   {"iterations", "100"},    {"warmup", "10"},
                                                   {"time-limit", "0.02"},   {0}};

const struct vmb_program osu_all_pairs = {
    .name = "osu_all_pairs",
    .title = "OSU MPI@ All Pairs Test",
    .call = "MPI_Isend/MPI_Irecv",
    .operation = "all_pairs",
    .family = &family,
    .features = VMB_HAS_WINDOW | VMB_HAS_PLAIN_CHECK | VMB_IS_NOT_COMBINED,
    .fewest_ranks = 2,
    .usual_largest_size = 1 << 20,
    .defaults = defaults,
    .hides_default_type = true,
};
