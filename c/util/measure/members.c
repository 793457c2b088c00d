#include "measure/members.h"

#include "base/heap.h"
#include "measure/wait_order.h"

#include <math.h>
#include <stdlib.h>

static const struct vmb_pass *pass_of(const struct vmb_members *members)
{
    return members->instance->passes.pass[members->pass];
}

static int taking_part(const struct vmb_members *members)
{
    return pass_of(members)->runs_alone ? 1 : members->count;
}

uint64_t vmb_members_enter(struct vmb_members *members, size_t pass,
                           const struct vmb_passes *earlier)
{
    uint64_t rounds = 1;
    members->pass = pass;
    if (!members->order) {
        members->order = vmb_allocate((size_t)members->in_flight, sizeof *members->order);
        members->spans = vmb_allocate((size_t)members->thread_count, sizeof *members->spans);
    }
    for (int i = taking_part(members); pass_of(members)->enter && i-- > 0;)
        rounds = pass_of(members)->enter(members->instance[i].self, earlier);
    return rounds;
}

void vmb_members_move(const struct vmb_members *members)
{
    const struct vmb_instance *const end = members->instance + members->count;
    for (const struct vmb_instance *one = members->instance; one < end && one->release; one++)
        one->release(one->self);
    vmb_buffer_set_move(members->moving);
    for (const struct vmb_instance *one = members->instance; one < end && one->take; one++)
        one->take(one->self);
}

void vmb_members_prepare(struct vmb_members *members, struct vmb_round round)
{
    const uint64_t seed = round.seed;
    members->is_verified = false;
    vmb_shuffle_waits(members->order, members->in_flight, round, members->groups->own.rank, 0);
    for (int i = 0; pass_of(members)->prepare && i < taking_part(members); i++) {
        round.seed = seed ^ vmb_mix((uint64_t)i << 32);
        pass_of(members)->prepare(members->instance[i].self, round);
    }
}

void vmb_members_begin(const struct vmb_members *members)
{
    for (int i = 0; pass_of(members)->begin && i < taking_part(members); i++)
        pass_of(members)->begin(members->instance[i].self);
}

void vmb_members_end(const struct vmb_members *members)
{
    for (int i = 0; pass_of(members)->end && i < taking_part(members); i++)
        pass_of(members)->end(members->instance[i].self);
}

static void verify_one(const struct vmb_members *members, int member)
{
    struct vmb_verdict *verdict = members->verdict;
    const enum vmb_outcome before = verdict->outcome;
    pass_of(members)->verify(members->instance[member].self);
    if (verdict->outcome == before || verdict->outcome < VMB_WARNING)
        return;
    if (members->count > members->in_flight)
        vmb_mismatch_add(&verdict->mismatch, ", thread %d", member / members->in_flight);
    if (members->in_flight > 1)
        vmb_mismatch_add(&verdict->mismatch, ", operation %d of those in flight",
                         member % members->in_flight);
}

void vmb_members_verify(struct vmb_members *members)
{
    for (int i = 0; !members->is_verified && i < taking_part(members); i++)
        verify_one(members, i);
}

/* Where no clock runs, each is checked as soon as it is complete, while the others still fly. */
static void fly(struct vmb_members *members, int thread)
{
    const struct vmb_pass *pass = pass_of(members);
    const struct vmb_instance *own = members->instance + (ptrdiff_t)thread * members->in_flight;
    const bool checks_at_once = pass->clock == VMB_UNTIMED && pass->verify && !members->threads;
    for (int i = 0; i < members->in_flight; i++)
        own[i].start(own[i].self);
    if (pass->meanwhile)
        pass->meanwhile(own->self);
    VMB_IN_WAIT_ORDER (next, members->order, members->in_flight) {
        own[next].finish(own[next].self);
        if (checks_at_once)
            verify_one(members, next);
    }
    if (checks_at_once)
        members->is_verified = true;
}

static struct vmb_span run_thread(struct vmb_members *members, int thread, uint64_t iterations)
{
    const struct vmb_pass *pass = pass_of(members);
    const bool flies = members->in_flight > 1 && !pass->runs_alone;
    const double start = MPI_Wtime();
    if (pass->run_thread && members->threads)
        pass->run_thread(members->instance->self, thread, iterations);
    else if (!flies)
        pass->run(members->instance[thread].self, iterations);
    for (; flies && iterations > 0; iterations--)
        fly(members, thread);
    return (struct vmb_span){.start = start, .end = MPI_Wtime()};
}

struct job {
    struct vmb_members *members;
    uint64_t iterations;
    const struct vmb_comm *comm;
};

static void do_job(void *context, int thread)
{
    const struct job *job = context;
    struct vmb_members *members = job->members;
    vmb_threads_meet(members->threads);
    if (thread == 0)
        vmb_comm_barrier(job->comm);
    vmb_threads_meet(members->threads);
    members->spans[thread] = run_thread(members, thread, job->iterations);
}

struct vmb_span vmb_members_run(struct vmb_members *members, uint64_t iterations,
                                const struct vmb_comm *comm)
{
    const struct vmb_pass *pass = pass_of(members);
    const bool has_threads = members->count > members->in_flight || pass->run_thread;
    if (!members->threads || !has_threads || pass->runs_alone)
        return run_thread(members, 0, iterations);
    vmb_threads_run(members->threads, do_job, &(struct job){members, iterations, comm});
    struct vmb_span all = members->spans[0];
    for (int i = 1; i < members->thread_count; i++) {
        all.start = fmin(all.start, members->spans[i].start);
        all.end = fmax(all.end, members->spans[i].end);
    }
    return all;
}

void vmb_members_free(struct vmb_members *members)
{
    free(members->order);
    free(members->spans);
}
