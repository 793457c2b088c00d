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

/* A team takes one block of one piece at a time, so that its accesses coalesce and each thread
 * works out one strand for many words. This is a thread's share of it. */
struct share {
    const struct vmb_piece *piece;
    uint64_t first; /* the index of its first word; the others follow a team apart */
    bool is_plain;  /* whole, aligned words of the recipe */
};

static inline __device__ struct share share_of(const struct vmb_piece_task *task, uint64_t block)
{
    uint64_t low = 0, high = task->count - 1;
    while (low < high) {
        const uint64_t middle = high - (high - low) / 2;
        if (task->pieces[middle].blocks_before <= block)
            low = middle;
        else
            high = middle - 1;
    }
    const struct vmb_piece *piece = &task->pieces[low];
    const uint64_t first =
        (vmb_first_block_of(piece) + block - piece->blocks_before) * VMB_BLOCK_WORDS;
    struct share share;
    share.piece = piece;
    share.first = first + thread_number() % VMB_KERNEL_TEAM;
    share.is_plain = !piece->spelled_at && piece->bytes == VMB_EVERY_BYTE &&
                     ((uintptr_t)piece->address - piece->start) % 8 == 0 &&
                     piece->start <= 8 * first && 8 * (first + VMB_BLOCK_WORDS) <= piece->end;
    return share;
}

static inline __device__ unsigned char *address_of(const struct vmb_piece *piece, uint64_t position)
{
    return piece->address + (position - piece->start);
}

/* The bits of word `index` that lie in the bytes [start, end). Devices are little-endian. */
static inline __device__ uint64_t bits_between(uint64_t index, uint64_t start, uint64_t end)
{
    const uint64_t at = 8 * index;
    if (end <= at || start >= at + 8)
        return 0;
    const unsigned first = start > at ? (unsigned)(start - at) : 0;
    const unsigned last = end < at + 8 ? (unsigned)(end - at) : 8;
    return vmb_low_bits(8 * last) & ~vmb_low_bits(8 * first);
}

/* The bits of word `index` that belong to the piece. */
static inline __device__ uint64_t bits_of(const struct vmb_piece_task *task,
                                          const struct vmb_piece *piece, uint64_t index)
{
    const uint64_t inside = bits_between(index, piece->start, piece->end);
    if (piece->bytes == VMB_EVERY_BYTE || !inside)
        return inside;
    struct vmb_layout layout = piece->layout;
    if (piece->segments_at)
        layout.list = (const struct vmb_segment *)(task->extras + piece->segments_at);
    const uint64_t origin = piece->layout_start;
    uint64_t data = 0;
    for (uint64_t i = vmb_first_segment_past(&layout, 8 * index > origin ? 8 * index - origin : 0);
         i < layout.count; i++) {
        const struct vmb_segment segment = vmb_layout_segment(&layout, i);
        if (origin + segment.offset >= 8 * index + 8)
            break;
        data |=
            bits_between(index, origin + segment.offset, origin + segment.offset + segment.bytes);
    }
    return inside & (piece->bytes == VMB_DATA_BYTES ? data : ~data);
}

/* Edges, holes, probes and blocks at odd addresses: fills them, or returns the bits that differ. */
static inline __device__ uint64_t visit_bytes(const struct vmb_piece_task *task, struct share share,
                                              bool fills)
{
    const struct vmb_piece *piece = share.piece;
    const struct vmb_strand strand = vmb_strand_of(&piece->recipe, share.first);
    uint64_t difference = 0;
    for (unsigned i = 0; i < WORDS_PER_THREAD; i++) {
        const uint64_t index = share.first + i * VMB_KERNEL_TEAM,
                       bits = bits_of(task, piece, index);
        if (!bits)
            continue;
        const uint64_t spelled = piece->spelled_at + 2 * (index - piece->start / 8);
        const uint64_t word =
            piece->spelled_at ? task->extras[spelled] : vmb_word(&piece->recipe, &strand, index);
        const uint64_t padding =
            piece->spelled_at ? task->extras[spelled + 1] : piece->recipe.padding[index % 4];
        uint64_t found = 0;
        for (unsigned byte = 0; byte < 8; byte++) {
            if (!(bits >> 8 * byte & 1))
                continue;
            unsigned char *at = address_of(piece, 8 * index + byte);
            if (fills)
                *at = (unsigned char)(word >> 8 * byte);
            else
                found |= (uint64_t)*at << 8 * byte;
        }
        difference |= (found ^ word) & bits & ~padding;
    }
    return difference;
}

static inline __device__ void fill_words(struct share share)
{
    const struct vmb_word_recipe recipe = share.piece->recipe; /* which no store can alias */
    const struct vmb_strand strand = vmb_strand_of(&share.piece->recipe, share.first);
    uint64_t *words = (uint64_t *)address_of(share.piece, 8 * share.first);
    for (unsigned i = 0; i < VMB_BLOCK_WORDS; i += VMB_KERNEL_TEAM)
        words[i] = vmb_word(&recipe, &strand, share.first + i);
}

static inline __device__ uint64_t compare_words(struct share share)
{
    const struct vmb_word_recipe *recipe = &share.piece->recipe;
    const uint64_t *words = (const uint64_t *)address_of(share.piece, 8 * share.first);
    /* All loads come first, so that they are in flight together. */
    uint64_t found[WORDS_PER_THREAD], difference = 0;
    for (unsigned i = 0; i < WORDS_PER_THREAD; i++)
        found[i] = words[i * VMB_KERNEL_TEAM];
    const struct vmb_strand strand = vmb_strand_of(recipe, share.first);
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#pragma unroll /* keeps `found` in registers */
#endif
    for (unsigned i = 0; i < WORDS_PER_THREAD; i++)
        difference |= found[i] ^ vmb_word(recipe, &strand, share.first + i * VMB_KERNEL_TEAM);
    return difference & ~recipe->padding[share.first % 4];
}

__global__ void vmb_fill_kernel(const struct vmb_piece_task task)
{
    for (uint64_t block = thread_number() / VMB_KERNEL_TEAM; block < task.blocks;
         block += thread_total() / VMB_KERNEL_TEAM) {
        const struct share share = share_of(&task, block);
        if (share.is_plain)
            fill_words(share);
        else
            visit_bytes(&task, share, true);
    }
}

__global__ void vmb_compare_kernel(const struct vmb_piece_task task)
{
    for (uint64_t block = thread_number() / VMB_KERNEL_TEAM; block < task.blocks;
         block += thread_total() / VMB_KERNEL_TEAM) {
        const struct share share = share_of(&task, block);
        /* A plain store, since all store the same. On AMD cards attached by PCIe, an atomic OR on
         * managed memory does nothing. */
        if (share.is_plain ? compare_words(share) : visit_bytes(&task, share, false))
            *(volatile uint64_t *)task.extras = 1;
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
