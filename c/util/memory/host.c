#include "base/sizes.h"
#include "memory/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *allocate(uint64_t bytes, struct vmb_error *error)
{
    void *memory = NULL;
    int failure = posix_memalign(&memory, (size_t)sysconf(_SC_PAGESIZE), vmb_max(bytes, 1));
#ifdef MADV_POPULATE_WRITE /* cheaper than a fault for each page at its first touch */
    if (failure == 0)
        madvise(memory, bytes, MADV_POPULATE_WRITE);
#endif
    if (failure == 0)
        return memory;
    vmb_fail(error, VMB_RUNTIME, "cannot allocate %s of host memory: %s",
             vmb_readable_size(bytes).chars, strerror(failure));
    return NULL;
}

/* Not the address of free() itself: UCX can redirect calls of the allocator, but not pointers. */
static void release(void *memory)
{
    free(memory);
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
