/* A collective's columns, and the figures of its record. */
#include "base/sizes.h"
#include "instance.h"

#include <inttypes.h>

static uint64_t elements_with_others(const struct vmb_blocks *blocks, int rank)
{
    uint64_t elements = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const struct vmb_block *block = &blocks->block[i];
        if (block->from == VMB_NOBODY || block->to == VMB_NOBODY)
            continue;
        if (block->from != rank || (block->to != rank && block->to != VMB_EVERYONE))
            elements += block->count;
    }
    return elements;
}

/* What this rank has to send or receive at least, in one call. */
static double bus_bytes(const struct collective_instance *call)
{
    const struct vmb_place *place = &call->place;
    const struct vmb_collective *collective = call->collective;
    const double payload = (double)call->send.message.payload;
    if (call->traits & VMB_REDUCES)
        return payload * (collective->bus_factor && !place->first_group
                              ? collective->bus_factor(place->ranks)
                              : 1);
    const uint64_t units = vmb_max(elements_with_others(&call->arrangement.send, place->rank),
                                   elements_with_others(&call->arrangement.receive, place->rank));
    return units > 0 ? (double)units * payload / (double)call->units : 0;
}

static void record_ranks(const struct collective_instance *call, const struct vmb_timing *bare,
                         struct vmb_record *fields)
{
    const struct vmb_comm *everyone = &call->context->groups->everyone;
    const struct vmb_comm *world = call->context->groups->world;
    const bool is_slowest = bare->own_seconds >= bare->slowest_seconds;
    vmb_record_real(fields, "fastest_rank_us", bare->fastest_seconds * 1e6);
    vmb_record_real(fields, "slowest_rank_us", bare->slowest_seconds * 1e6);
    vmb_record_integer(fields, "slowest_rank",
                       -vmb_comm_max(everyone, is_slowest ? -world->rank : -world->ranks));
    if (call->traits & VMB_NO_DATA)
        return;
    const double busiest = vmb_comm_reduce(everyone, bus_bytes(call), MPI_MAX);
    vmb_record_real(fields, "bus_bandwidth_mb_s",
                    busiest * call->context->members / 1e6 / bare->seconds);
}

static void report_starts(const struct collective_instance *call, const struct vmb_timing *bare,
                          struct vmb_record *fields)
{
    const struct vmb_start_tally *starts = &bare->starts;
    vmb_record_integer(fields, "late_starts_dropped", (int64_t)starts->dropped);
    vmb_record_integer(fields, "late_starts_kept", (int64_t)starts->kept_late);
    vmb_record_real(fields, "clock_error_us", starts->clock_error * 1e6);
    if (starts->kept_late > 0 && call->context->groups->everyone.rank == 0)
        vmb_diagnose(call->context->program->name,
                     "warning: size %" PRIu64 ": in %" PRIu64 " of %" PRIu64
                     " calls the ranks could not start together; give each a core of its own",
                     call->context->item->size, starts->kept_late, bare->iterations);
}

/* Starts the row with the size, if the program has one, and the main figure. */
static void begin_row(const struct collective_instance *call, const char *title,
                      struct vmb_result *result)
{
    const double figure = result->timing.seconds * 1e6;
    if (call->traits & VMB_NO_DATA) {
        char heading[32];
        const int width = snprintf(heading, sizeof heading, "# %s", title);
        vmb_row_cell(&result->columns, heading, width, "%.2f", figure);
    } else {
        vmb_row_key(&result->columns, "# Size", call->context->item->size);
        vmb_row_figure(&result->columns, title, figure);
    }
}

void collective_report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    const struct collective_instance *call = self;
    const int method = call->shared->options.timing;
    const struct vmb_timing *bare =
        vmb_timing_of(passes, method == VMB_BACK_TO_BACK ? &collective_back_to_back_pass
                                                         : collective_single_calls(call));
    const bool overlaps = call->arguments.form == VMB_NONBLOCKING;
    result->timing = overlaps ? *vmb_timing_of(passes, &collective_overlapped_pass) : *bare;
    result->payload = call->send.message.payload;
    begin_row(call, overlaps ? "Overall(us)" : "Avg Latency(us)", result);
    if (overlaps) {
        collective_report_overlap(call, bare, result);
    } else if (call->shared->options.full) {
        vmb_row_figure(&result->columns, "Min Latency(us)", bare->fastest_seconds * 1e6);
        vmb_row_figure(&result->columns, "Max Latency(us)", bare->slowest_seconds * 1e6);
        vmb_row_cell(&result->columns, "Iterations", 12, "%" PRIu64, bare->iterations);
    }
    record_ranks(call, bare, &result->fields);
    vmb_record_text(&result->fields, "timing", vmb_timing_methods[method]);
    if (method == VMB_SYNCHRONIZED)
        report_starts(call, bare, &result->fields);
    if (call->context->settings->check.enabled && collective_has_predefined_operands(call))
        vmb_record_integer(&result->fields, "deciding_ranks",
                           (int64_t)vmb_deciding_ranks(collective_reduction(call), call->calls));
    if (call->barrier.turns > 0)
        vmb_record_integer(&result->fields, "deciding_ranks",
                           (int64_t)vmb_min((uint64_t)call->place.ranks, call->barrier.turns));
    if (call->element.op)
        vmb_user_op_report(call, &result->fields);
    if (call->is_builtin) {
        const double builtin = vmb_last_timing(passes)->seconds;
        vmb_record_real(&result->fields, "builtin_us", builtin * 1e6);
        vmb_record_real(&result->fields, "ratio_to_builtin", bare->seconds / builtin);
    }
}
