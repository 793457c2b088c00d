#include "memory/heap_watch.h"

#include "base/statistics.h"

#include <malloc.h>

#define FIRST_SPACING 100 /* iterations: pools grow by dozens of entries at a time */
#define FEWEST_READINGS (VMB_ITERATIONS_FOR_A_LEAK / FIRST_SPACING)
#define SMALLEST_BLOCK 24  /* bytes that malloc gives for anything */
#define SMALLEST_LEAK 8192 /* bytes: less may be malloc's own caches, which count as in use */

uint64_t vmb_heap_in_use(void)
{
#if !defined __GLIBC__
    return 0;
#elif __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    const struct mallinfo heap = mallinfo();
    return (uint64_t)(unsigned)heap.uordblks + (unsigned)heap.hblkhd;
#endif
}

bool vmb_heap_watch_advance(struct vmb_heap_watch *watch, uint64_t iterations)
{
    const uint64_t last = watch->count ? watch->reading[watch->count - 1].iterations : 0;
    watch->iterations += iterations;
    return watch->iterations - last >= (watch->spacing ? watch->spacing : FIRST_SPACING);
}

void vmb_heap_watch_add(struct vmb_heap_watch *watch, uint64_t bytes_in_use)
{
    if (watch->count == VMB_HEAP_READINGS) {
        watch->count /= 2;
        for (size_t i = 0; i < watch->count; i++)
            watch->reading[i] = watch->reading[2 * i + 1];
        watch->spacing = 2 * (watch->spacing ? watch->spacing : FIRST_SPACING);
    }
    watch->reading[watch->count].iterations = watch->iterations;
    watch->reading[watch->count++].bytes = bytes_in_use;
}

static double rate_before(const struct vmb_heap_watch *watch, size_t i)
{
    return ((double)watch->reading[i].bytes - (double)watch->reading[i - 1].bytes) /
           (double)(watch->reading[i].iterations - watch->reading[i - 1].iterations);
}

bool vmb_heap_watch_can_tell(const struct vmb_heap_watch *watch)
{
    return watch->count >= FEWEST_READINGS;
}

/* One slow interval is allowed, since the library may free something else, but not the last. */
struct vmb_leak vmb_leak_in(const struct vmb_heap_watch *watch)
{
    if (!vmb_heap_watch_can_tell(watch))
        return (struct vmb_leak){0};
    const size_t last = watch->count - 1;
    double rate[VMB_HEAP_READINGS];
    struct vmb_samples rates = {.value = rate, .count = last};
    for (size_t i = 0; i < last; i++)
        rate[i] = rate_before(watch, i + 1);
    vmb_samples_sort(&rates);
    const struct vmb_leak leak = {vmb_percentile(&rates, 50),
                                  watch->reading[last].iterations - watch->reading[0].iterations};
    const double slow = leak.bytes_per_iteration / 3;
    const bool is_leak = leak.bytes_per_iteration * (double)leak.iterations >= SMALLEST_LEAK &&
                         rate[1] > slow && rate_before(watch, last) > slow;
    return is_leak ? leak : (struct vmb_leak){0};
}

bool vmb_heap_has_grown(struct vmb_heap_watch *watch, uint64_t bytes_in_use)
{
    const struct vmb_heap_reading before = watch->glance;
    watch->glance = (struct vmb_heap_reading){watch->iterations, bytes_in_use};
    const uint64_t least = SMALLEST_BLOCK * (watch->iterations - before.iterations);
    return bytes_in_use >= before.bytes + least;
}
