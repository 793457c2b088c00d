/* Small bookkeeping allocations. Message buffers use memory/memory.h, which reports failure. */
#pragma once

#include <stddef.h>

/* When memory runs out, both call quick_exit() with status 3. */
void *vmb_allocate(size_t count, size_t item_size) __attribute__((returns_nonnull)); /* zeroed */
void *vmb_reallocate(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));
