#include "requests.h"

#include "base/heap.h"
#include "measure/wait_order.h"
#include "messages.h"
#include "synchronize.h"

#include <stdlib.h>

void rma_open_requests(struct rma_instance *rma)
{
    rma->transfer.requests =
        (struct rma_requests){.issue = rma->operation->issue_request,
                              .order = vmb_allocate(rma_message_count(rma), sizeof(int))};
}

void rma_close_requests(const struct rma_instance *rma)
{
    free(rma->transfer.requests.order);
}

void rma_shuffle_requests(const struct rma_instance *rma)
{
    const struct rma_transfer *transfer = &rma->transfer;
    for (int thread = 0; thread < rma->threads; thread++)
        vmb_shuffle_waits(transfer->requests.order + (uint64_t)thread * transfer->slots,
                          (int)transfer->slots, rma->round.data, transfer->rank, thread);
}

static void wait_for_all(const struct rma_transfer *transfer)
{
    const struct rma_requests *requests = &transfer->requests;
    VMB_IN_WAIT_ORDER (slot, requests->order, transfer->slots) {
        MPI_Wait(&transfer->slot[slot].request, MPI_STATUS_IGNORE);
        if (requests->after_wait)
            requests->after_wait(requests->observer, (uint64_t)slot);
    }
}

void rma_issue_with_request(const struct rma_transfer *transfer, struct rma_slot *slot)
{
    transfer->requests.issue(transfer, slot);
    if (slot + 1 == transfer->slot + transfer->slots)
        wait_for_all(transfer);
}

void rma_iterate_with_requests(const struct rma_transfer *transfer, uint64_t iterations)
{
    rma_iterate(transfer, iterations, rma_issue_with_request);
}
