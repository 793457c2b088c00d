/* Small bookkeeping allocations. Message buffers use memory/memory.h, which reports failure. */
#ifndef VMB_BASE_HEAP_H
#define VMB_BASE_HEAP_H

#include <stddef.h>

/* When memory runs out, both call quick_exit() with status 3. */
void *vmb_allocate(size_t count, size_t item_size) __attribute__((returns_nonnull)); /* zeroed */
void *vmb_reallocate(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

#endif
