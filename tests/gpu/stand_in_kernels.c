/* The real kernels, compiled as C and run one thread after another. */
#include "stand_in.h"

static _Thread_local struct {
    unsigned x;
} gridDim, blockDim, blockIdx, threadIdx;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define __device__
#define __global__ static
/* NOLINTEND(bugprone-reserved-identifier) */
#include "gpu/kernels.cu"

static bool device_can_touch(const void *address, size_t bytes, size_t alignment)
{
    return stand_in_kind_of(address) != STAND_IN_PAGEABLE && stand_in_is_valid(address, bytes) &&
           (uintptr_t)address % alignment == 0;
}

/* In place: the pieces are copied to the device anew for each launch. */
static bool reach_pieces(struct vmb_piece_task *task)
{
    if (!device_can_touch(task->pieces, task->count * sizeof *task->pieces, 8) ||
        !device_can_touch(task->extras, 8, 8))
        return false;
    struct vmb_piece *pieces = stand_in_reach(task->pieces);
    for (struct vmb_piece *piece = pieces; piece < pieces + task->count; piece++) {
        if (!device_can_touch(piece->address, piece->end - piece->start, 1))
            return false;
        piece->address = stand_in_reach(piece->address);
    }
    task->pieces = pieces;
    task->extras = stand_in_reach(task->extras);
    return true;
}

bool stand_in_run_kernel(enum vmb_kernel kernel, union stand_in_task task, unsigned blocks,
                         unsigned threads)
{
    if (kernel == VMB_KERNEL_COMPUTE) {
        if (!device_can_touch(task.compute.values, task.compute.count * 4, 4))
            return false;
        task.compute.values = stand_in_reach(task.compute.values);
    } else if (!reach_pieces(&task.pieces)) {
        return false;
    }
    gridDim.x = blocks;
    blockDim.x = threads;
    /* Blocks run last to first, since a device promises no order. */
    for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
        for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
            if (kernel == VMB_KERNEL_FILL)
                vmb_fill_kernel(task.pieces);
            else if (kernel == VMB_KERNEL_COMPARE)
                vmb_compare_kernel(task.pieces);
            else
                vmb_compute_kernel(task.compute);
        }
    }
    return true;
}
