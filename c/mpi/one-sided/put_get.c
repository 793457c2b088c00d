#include "synchronize.h"

RMA_INLINE void put(const struct rma_transfer *t, uint64_t offset)
{
#define PUT(count)                                                                                 \
    t->sent.mpi + offset, count, t->message.datatype, t->target,                                   \
        t->displacement + (MPI_Aint)offset, count, t->message.datatype, t->window
    RMA_CALL(MPI_Put, t->message.count, PUT);
}

static void iterate_put(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, put);
}

static void plan_put(const struct rma_scene *scene, struct rma_plan *plan)
{
    plan->sent = plan->after = vmb_copy_pattern(scene->item->type, scene->round, 0, 1);
    plan->before = vmb_poison_for(plan->sent);
}

const struct rma_operation rma_put = {.sends = true, .iterate = iterate_put, .plan = plan_put};

RMA_INLINE void get(const struct rma_transfer *t, uint64_t offset)
{
#define GET(count)                                                                                 \
    t->fetched.mpi + offset, count, t->message.datatype, t->target,                                \
        t->displacement + (MPI_Aint)offset, count, t->message.datatype, t->window
    RMA_CALL(MPI_Get, t->message.count, GET);
}

static void iterate_get(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, get);
}

static void plan_get(const struct rma_scene *scene, struct rma_plan *plan)
{
    plan->before = vmb_copy_pattern(scene->item->type, scene->round, 1, 0);
    plan->after = plan->fetched = plan->before;
}

const struct rma_operation rma_get = {.fetches = true, .iterate = iterate_get, .plan = plan_get};
