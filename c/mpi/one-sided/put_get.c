#include "synchronize.h"

#define PUT(integer) RMA_ORIGIN(sent, integer), RMA_TARGET(integer)

RMA_INLINE void put(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Put, PUT, t->window);
}

static void request_put(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Rput, PUT, t->window, &slot->request);
}

static void iterate_put(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate_call(transfer, iterations, put);
}

static void put_contents(const struct rma_round *round, struct rma_contents *contents)
{
    contents->sent = contents->after = vmb_copy_pattern(round->item->type, round->data, 0, 1);
    contents->before = vmb_poison_for(contents->sent);
}

static uint64_t fewest_rounds(const struct vmb_case *item, int origins)
{
    (void)origins;
    return vmb_rounds_for_copy(item->type, item->count);
}

const struct rma_operation rma_put = {.sends = true,
                                      .iterate = iterate_put,
                                      .issue = put,
                                      .issue_request = request_put,
                                      .request_call = "MPI_Rput",
                                      .contents = put_contents,
                                      .fewest_rounds = fewest_rounds,
                                      .may_not_overlap = true};

#define GET(integer) RMA_ORIGIN(fetched, integer), RMA_TARGET(integer)

RMA_INLINE void get(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Get, GET, t->window);
}

static void request_get(const struct rma_transfer *t, struct rma_slot *slot)
{
    RMA_CALL(MPI_Rget, GET, t->window, &slot->request);
}

static void iterate_get(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate_call(transfer, iterations, get);
}

static void get_contents(const struct rma_round *round, struct rma_contents *contents)
{
    contents->before = vmb_copy_pattern(round->item->type, round->data, 1, 0);
    contents->after = contents->fetched = contents->before;
}

const struct rma_operation rma_get = {.fetches = true,
                                      .iterate = iterate_get,
                                      .issue = get,
                                      .issue_request = request_get,
                                      .request_call = "MPI_Rget",
                                      .contents = get_contents,
                                      .fewest_rounds = fewest_rounds};
