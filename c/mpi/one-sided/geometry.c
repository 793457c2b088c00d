#include "geometry.h"

#include "base/sizes.h"

#include <limits.h>

#define STRICTEST_ALIGNMENT 16
#define LONGEST_BACKED_LEAD (UINT64_C(16) << 20)

static int last_rank(const struct rma_instance *rma)
{
    return rma->context->comm->ranks - 1;
}

static bool is_target(const struct rma_instance *rma, int rank)
{
    return rank == last_rank(rma) || rma->transfer.traffic != RMA_ONE_WAY;
}

/* Units differ, so that a library which scales by the origin's is found out. */
static uint64_t unit_of(const struct rma_instance *rma, int rank)
{
    const uint64_t unit = rma->settings->disp_unit;
    if (unit == 0 || rank == last_rank(rma) || rma->settings->promises.same_disp_unit)
        return vmb_max(1, unit);
    return unit <= INT_MAX / 2 ? 2 * unit : unit / 2;
}

/* Where the library owns the memory, the guards of a checked run lie inside the window. They are a
 * multiple of any alignment, which leaves an odd size odd. */
static uint64_t inner_guard(const struct rma_instance *rma)
{
    const bool is_checked = rma->context->settings->check.enabled;
    return is_checked && rma_library_allocates(rma->window_kind) ? VMB_GUARD_BYTES : 0;
}

static const struct vmb_message *message_at(const struct rma_instance *rma, int rank)
{
    return rank == rma->transfer.target ? &rma->transfer.at_target : &rma->in_window;
}

static uint64_t messages_at(const struct rma_instance *rma, int rank)
{
    return vmb_size_product(message_at(rma, rank)->span, rma->places);
}

static uint64_t alignment_of(const struct rma_instance *rma)
{
    const uint64_t element = rma->context->item->type->size;
    return vmb_min(element & -element, STRICTEST_ALIGNMENT);
}

/* A random type's own address 0 lies inside its span, and must fall on a unit. So its messages
 * move up, by less than this: the least multiple of both the unit and the alignment. */
static uint64_t slack_of(const struct rma_instance *rma, int rank)
{
    const uint64_t unit = unit_of(rma, rank), alignment = alignment_of(rma);
    if (unit == 1 || rma->context->settings->derived.kind != VMB_DERIVED_RANDOM)
        return 0;
    return unit * (alignment / vmb_min(unit & -unit, alignment));
}

/* The library chooses where its own windows start, so there the messages move instead. */
static uint64_t inner_offset(const struct rma_instance *rma, int rank)
{
    return rma_library_allocates(rma->window_kind) && is_target(rma, rank)
               ? rma->context->settings->uses.offsets.receive
               : 0;
}

static uint64_t least_lead(const struct rma_instance *rma, int rank)
{
    if (!rma->settings->is_displaced)
        return inner_guard(rma) + inner_offset(rma, rank);
    return is_target(rma, rank) ? rma->settings->target_disp * unit_of(rma, rank) : 0;
}

static uint64_t lead_of(const struct rma_instance *rma, int rank)
{
    const uint64_t slack = slack_of(rma, rank), origin = message_at(rma, rank)->origin;
    return least_lead(rma, rank) + (slack ? (slack - origin % slack) % slack : 0);
}

/* What a window holds besides its messages. It does not depend on them. */
static uint64_t spare_bytes(const struct rma_instance *rma, int rank)
{
    return least_lead(rma, rank) + (is_target(rma, rank) ? slack_of(rma, rank) : 0) +
           inner_guard(rma);
}

/* Open MPI touches every rank's part of an allocated window, so a rank that is no target asks for
 * little. It keeps the size's low bits, which decide where the next rank's part starts. */
static uint64_t least_size(const struct rma_instance *rma, int rank)
{
    const uint64_t little = 65536;
    uint64_t bytes = messages_at(rma, rank);
    if (!is_target(rma, rank) && rma->settings->empty_ranks)
        return 0;
    if (!is_target(rma, rank) && rma_library_allocates(rma->window_kind) && bytes >= little)
        bytes = little + bytes % little;
    return vmb_size_sum(spare_bytes(rma, rank), bytes);
}

/* This rank's amount, or everybody's largest if a hint promises that sizes are the same. */
static uint64_t as_promised(const struct rma_instance *rma, int rank,
                            uint64_t (*amount)(const struct rma_instance *rma, int rank))
{
    return rma->settings->promises.same_size ? vmb_max(amount(rma, 0), amount(rma, last_rank(rma)))
                                             : amount(rma, rank);
}

struct rma_geometry rma_geometry_of(const struct rma_instance *rma, int rank)
{
    const bool is_mappable = !rma_library_allocates(rma->window_kind) &&
                             rma->context->workspace->placement.memory == &vmb_host_memory;
    return (struct rma_geometry){.unit = unit_of(rma, rank),
                                 .size = as_promised(rma, rank, least_size),
                                 .lead = lead_of(rma, rank),
                                 .messages = messages_at(rma, rank),
                                 .is_sparse = is_mappable && as_promised(rma, rank, spare_bytes) >
                                                                 LONGEST_BACKED_LEAD};
}

static bool ends_on_unit(const struct rma_instance *rma, int rank)
{
    const struct vmb_case *item = rma->context->item;
    const uint64_t unit = unit_of(rma, rank);
    return unit == 1 || vmb_message_span(&rma->context->settings->derived, item->type, item->count,
                                         (struct vmb_party){rank, VMB_RECEIVING}) %
                                unit ==
                            0;
}

static const struct vmb_skip *misfit_at(const struct rma_instance *rma, int rank)
{
    static const struct vmb_skip unaligned = {
        VMB_UNALIGNED_TARGET, "--target-disp times --disp-unit is not aligned for the datatype"};
    static const struct vmb_skip partial_unit = {
        VMB_PARTIAL_UNIT, "with -W, --in-flight or --threads, the size must be a multiple of each "
                          "target's unit (--disp-unit)"};
    if (rma->settings->is_displaced && least_lead(rma, rank) % alignment_of(rma) != 0)
        return &unaligned;
    return rma->places > 1 && !ends_on_unit(rma, rank) ? &partial_unit : NULL;
}

const struct vmb_skip *rma_misfit(const struct rma_instance *rma)
{
    const struct vmb_skip *skip = misfit_at(rma, last_rank(rma));
    return skip || !is_target(rma, 0) ? skip : misfit_at(rma, 0);
}
