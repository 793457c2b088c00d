#include "base/sizes.h"
#include "memory/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAPPING_HEADER 256

static void *refuse(uint64_t bytes, int cause, struct vmb_error *error)
{
    vmb_fail(error, VMB_OUT_OF_MEMORY, "cannot allocate %s of host memory: %s",
             vmb_readable_size(bytes).chars, strerror(cause));
    return NULL;
}

static void *allocate(uint64_t bytes, struct vmb_error *error)
{
    void *memory = NULL;
    int failure = posix_memalign(&memory, (size_t)sysconf(_SC_PAGESIZE), vmb_max(bytes, 1));
#ifdef MADV_POPULATE_WRITE /* cheaper than a fault for each page at its first touch */
    if (failure == 0)
        madvise(memory, bytes, MADV_POPULATE_WRITE);
#endif
    return failure == 0 ? memory : refuse(bytes, failure, error);
}

/* Not the address of free() itself: UCX can redirect calls of the allocator, but not pointers. */
static void release(void *memory)
{
    free(memory);
}

/* The mapping starts with its own length. */
static void *map(uint64_t bytes, struct vmb_error *error)
{
    const size_t length = vmb_size_sum(bytes, MAPPING_HEADER);
    size_t *mapping =
        mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return refuse(bytes, errno, error);
    *mapping = length;
    return (char *)mapping + MAPPING_HEADER;
}

static void unmap(void *memory)
{
    size_t *mapping = (void *)((char *)memory - MAPPING_HEADER);
    munmap(mapping, *mapping);
}

static bool copy(void *to, const void *from, uint64_t bytes, struct vmb_error *error)
{
    (void)error;
    memcpy(to, from, bytes);
    return true;
}

const struct vmb_memory vmb_host_memory = {
    .name = "host",
    .label = "HOST (H)",
    .is_host = true,
    .allocate = allocate,
    .release = release,
    .copy = copy,
};

const struct vmb_memory vmb_mapped_host_memory = {
    .name = "host",
    .label = "HOST (H)",
    .is_host = true,
    .allocate = map,
    .release = unmap,
    .copy = copy,
};
