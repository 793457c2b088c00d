#include "base/heap.h"

#include "base/error.h"

#include <stdlib.h>

static void *or_exit(void *items, size_t count, size_t item_size)
{
    if (items)
        return items;
    vmb_diagnose("vmb", "out of memory: cannot allocate %zu items of %zu bytes", count, item_size);
    quick_exit(vmb_status_of(VMB_OUT_OF_MEMORY));
}

void *vmb_allocate(size_t count, size_t item_size)
{
    return or_exit(calloc(count ? count : 1, item_size), count, item_size);
}

void *vmb_reallocate(void *items, size_t count, size_t item_size)
{
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, item_size, &bytes);
    return or_exit(overflows ? NULL : realloc(items, bytes ? bytes : 1), count, item_size);
}
