/* The kernels, for nvcc and hipcc. They are also plain C with no barrier between threads, which
 * lets the tests run this very code on the host. */
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

#include "gpu/kernels.h"

#define WORDS_PER_THREAD (VMB_BLOCK_WORDS / VMB_KERNEL_TEAM)

static inline __device__ uint64_t thread_number(void)
{
    return (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static inline __device__ uint64_t thread_total(void)
{
    return (uint64_t)gridDim.x * blockDim.x;
}

/* A team takes one block of the pattern at a time, so that its accesses coalesce and each thread
 * works out one strand for many words. */
static inline __device__ uint64_t first_index(uint64_t first)
{
    const uint64_t block = first / VMB_BLOCK_WORDS + thread_number() / VMB_KERNEL_TEAM;
    return block * VMB_BLOCK_WORDS + thread_number() % VMB_KERNEL_TEAM;
}

__global__ void vmb_fill_kernel(const struct vmb_word_task task)
{
    for (uint64_t start = first_index(task.first); start < task.first + task.count;
         start += thread_total() * WORDS_PER_THREAD) {
        const struct vmb_strand strand = vmb_strand_of(&task.recipe, start);
        for (unsigned i = 0; i < WORDS_PER_THREAD; i++) {
            /* Before the first word, `place` wraps around and so is out of range too. */
            const uint64_t index = start + i * VMB_KERNEL_TEAM, place = index - task.first;
            if (place < task.count)
                task.words[place] = vmb_word(&task.recipe, &strand, index);
        }
    }
}

__global__ void vmb_compare_kernel(const struct vmb_word_task task)
{
    struct vmb_wrong_words wrong = {0, 0};
    for (uint64_t start = first_index(task.first); start < task.first + task.count;
         start += thread_total() * WORDS_PER_THREAD) {
        /* All loads come first, so that they are in flight together. */
        uint64_t found[WORDS_PER_THREAD];
        for (unsigned i = 0; i < WORDS_PER_THREAD; i++) {
            const uint64_t place = start + i * VMB_KERNEL_TEAM - task.first;
            found[i] = place < task.count ? task.words[place] : 0;
        }
        const struct vmb_strand strand = vmb_strand_of(&task.recipe, start);
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#pragma unroll /* keeps `found` in registers */
#endif
        for (unsigned i = 0; i < WORDS_PER_THREAD; i++) {
            const uint64_t index = start + i * VMB_KERNEL_TEAM;
            if (index - task.first < task.count &&
                found[i] != vmb_word(&task.recipe, &strand, index) && wrong.count++ == 0)
                wrong.first = index;
        }
    }
    if (wrong.count > 0) {
        atomicAdd(&task.wrong->count, wrong.count);
        atomicMin(&task.wrong->first, wrong.first);
    }
}

__global__ void vmb_compute_kernel(const struct vmb_compute_task task)
{
    for (uint64_t i = thread_number(); i < task.count; i += thread_total()) {
        float value = task.values[i];
        for (uint64_t step = 0; step < task.steps; step++)
            value = value * 0.5F + 1.0F;
        task.values[i] = value;
    }
}

const void *vmb_kernel_handle(enum vmb_kernel kernel)
{
    if (kernel == VMB_KERNEL_FILL)
        return (const void *)vmb_fill_kernel;
    if (kernel == VMB_KERNEL_COMPARE)
        return (const void *)vmb_compare_kernel;
    return (const void *)vmb_compute_kernel;
}
