/* osu_init and osu_hello: how long the ranks took to start and, with -c, that each reaches the
 * next. */
#include "base/activity.h"
#include "base/heap.h"
#include "driver/program.h"

#define CALL "MPI_Send/MPI_Irecv"

struct greeting {
    const struct vmb_context *context;
    int previous, heard;
};

static void greet_next_rank(void *self, uint64_t iterations)
{
    struct greeting *greeting = self;
    const struct vmb_comm *comm = greeting->context->comm;
    MPI_Request request;
    (void)iterations;
    vmb_activity_call(CALL);
    MPI_Irecv(&greeting->heard, 1, MPI_INT, greeting->previous, 0, comm->tested, &request);
    MPI_Send(&comm->rank, 1, MPI_INT, (comm->rank + 1) % comm->ranks, 0, comm->tested);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void verify(void *self)
{
    const struct greeting *greeting = self;
    struct vmb_verdict *verdict = greeting->context->verdict;
    verdict->checked_calls = 1;
    vmb_verdict_pass(verdict, sizeof greeting->heard);
    if (!vmb_check_number(verdict, "number of the previous rank", greeting->previous,
                          greeting->heard))
        snprintf(verdict->mismatch.call, sizeof verdict->mismatch.call, CALL);
}

static void report(void *self, const struct vmb_passes *passes, struct vmb_result *result)
{
    const struct greeting *greeting = self;
    (void)passes;
    result->timing = vmb_timing_of_one(greeting->context->comm, greeting->context->start_seconds);
    vmb_record_real(&result->fields, "fastest_rank_us", result->timing.fastest_seconds * 1e6);
    vmb_record_real(&result->fields, "slowest_rank_us", result->timing.slowest_seconds * 1e6);
}

static void create(void *self, const struct vmb_context *context, struct vmb_instance *instance)
{
    static const struct vmb_pass ring = {.run = greet_next_rank, .verify = verify};
    const int previous = (context->comm->rank + context->comm->ranks - 1) % context->comm->ranks;
    struct greeting *greeting = vmb_allocate(1, sizeof *greeting);
    (void)self;
    *greeting = (struct greeting){context, previous, ~previous};
    *instance = (struct vmb_instance){.self = greeting, .report = report};
    vmb_add_pass(instance, &ring);
}

static void print_result(const struct vmb_plan *plan, int ranks, const struct vmb_result *result)
{
    const struct vmb_timing *timing = &result->timing;
    const bool *prints_times = plan->program->definition;
    vmb_print_title(plan);
    if (*prints_times)
        printf("nprocs: %d, min: %.0f ms, max: %.0f ms, avg: %.0f ms\n", ranks,
               1e3 * timing->fastest_seconds, 1e3 * timing->slowest_seconds, 1e3 * timing->seconds);
    else
        printf("This is a test with %d processes\n", ranks);
}

static const struct vmb_family family = {
    .name = "startup", .create = create, .print_result = print_result};

#define PROGRAM(prints_times)                                                                      \
    .family = &family, .definition = &(const bool){prints_times}, .call = "MPI_Init",              \
    .operation = "init", .features = VMB_HAS_PLAIN_CHECK | VMB_IS_NOT_COMBINED,                    \
    .rows = VMB_ROW_WITHOUT_SIZE, .ignores_bad_arguments = true

const struct vmb_program osu_init = {PROGRAM(true), .name = "osu_init",
                                     .title = "OSU MPI Init Test"};
const struct vmb_program osu_hello = {PROGRAM(false), .name = "osu_hello",
                                      .title = "OSU MPI Hello World Test"};
