/* Tells a leak from a pool that fills up: only a leak grows at one rate until the end. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VMB_HEAP_READINGS 16
#define VMB_ITERATIONS_FOR_A_LEAK 800

struct vmb_heap_reading {
    uint64_t iterations, bytes;
};

/* Starts zeroed. The readings are spread over all iterations so far. */
struct vmb_heap_watch {
    struct vmb_heap_reading reading[VMB_HEAP_READINGS];
    size_t count;
    uint64_t iterations, spacing;
    struct vmb_heap_reading glance; /* the last of vmb_heap_has_grown */
};

/* Zeroed if there is none. */
struct vmb_leak {
    double bytes_per_iteration;
    uint64_t iterations; /* over which it was seen */
};

/* The bytes that malloc has handed out, in all threads. 0 where the C library does not tell.
 * It walks every free block, which takes milliseconds on a heap that many commands have used. */
uint64_t vmb_heap_in_use(void);

/* Counts more iterations. If it returns true, a reading is due. */
bool vmb_heap_watch_advance(struct vmb_heap_watch *watch, uint64_t iterations);
void vmb_heap_watch_add(struct vmb_heap_watch *watch, uint64_t bytes_in_use);
bool vmb_heap_watch_can_tell(const struct vmb_heap_watch *watch); /* it has enough readings */
struct vmb_leak vmb_leak_in(const struct vmb_heap_watch *watch);

/* By a block for each iteration since the last such question. */
bool vmb_heap_has_grown(struct vmb_heap_watch *watch, uint64_t bytes_in_use);
