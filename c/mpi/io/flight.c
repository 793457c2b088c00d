#include "flight.h"

#include "contents.h"
#include "measure/wait_order.h"

void io_fly(struct io_transfer *transfer)
{
    const struct io_file *file = &transfer->file;
    for (int i = 0; i < transfer->operations; i++) {
        struct io_attempt *attempt = &transfer->attempt[i];
        io_stage_before(attempt);
        attempt->code = file->binding->start(file->handle, &attempt->call, &attempt->request);
    }
    VMB_IN_WAIT_ORDER (next, transfer->wait_order, transfer->operations) {
        struct io_attempt *attempt = &transfer->attempt[next];
        if (attempt->code != MPI_SUCCESS)
            continue;
        attempt->code = MPI_Wait(&attempt->request, &attempt->status.c);
        io_stage_after(attempt);
        if (transfer->checks_at_wait && attempt->code == MPI_SUCCESS)
            io_check_and_reuse_buffer(transfer, next);
    }
}
