/* The real kernels, compiled as C and run one thread after another. */
#include "stand_in.h"

static _Thread_local struct {
    unsigned x;
} gridDim, blockDim, blockIdx, threadIdx;

static void atomicAdd(unsigned long long *total, unsigned long long value)
{
    *total += value;
}

static void atomicMin(unsigned long long *least, unsigned long long value)
{
    if (value < *least)
        *least = value;
}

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

bool stand_in_run_kernel(enum vmb_kernel kernel, union stand_in_task task, unsigned blocks,
                         unsigned threads)
{
    if (kernel == VMB_KERNEL_COMPUTE) {
        if (!device_can_touch(task.compute.values, task.compute.count * 4, 4))
            return false;
        task.compute.values = stand_in_reach(task.compute.values);
    } else {
        if (!device_can_touch(task.words.words, task.words.count * 8, 8) ||
            !device_can_touch(task.words.wrong, sizeof *task.words.wrong, 8))
            return false;
        task.words.words = stand_in_reach(task.words.words);
        task.words.wrong = stand_in_reach(task.words.wrong);
    }
    gridDim.x = blocks;
    blockDim.x = threads;
    /* Blocks run last to first, since a device promises no order. */
    for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
        for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
            if (kernel == VMB_KERNEL_FILL)
                vmb_fill_kernel(task.words);
            else if (kernel == VMB_KERNEL_COMPARE)
                vmb_compare_kernel(task.words);
            else
                vmb_compute_kernel(task.compute);
        }
    }
    return true;
}
