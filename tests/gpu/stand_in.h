/* A preloaded stand-in for the CUDA or HIP runtime. Only tests use it.
 *
 * Its device memory faults when the host touches it, work on a stream happens only when that
 * stream is synchronized, and kernels are the real source, run thread by thread on the host.
 *
 *   STAND_IN_DEVICES=N     how many there are (2)
 *   STAND_IN_MEBIBYTES=N   the memory of each (4096)
 *   STAND_IN_FAIL=Malloc   a function that fails, without its vendor's prefix...
 *   STAND_IN_FAIL_FROM=N   ...from its Nth call on (1)
 *   STAND_IN_SKIP=compare  a kernel that does nothing...
 *   STAND_IN_ONLY_MANAGED  ...if this is set, only on managed memory
 *   STAND_IN_REPORT=1      each process prints what it used, at exit...
 *   STAND_IN_UNCOUNTED=N   ...leaving downloads of exactly N bytes out */
#ifndef VMB_TESTS_STAND_IN_H
#define VMB_TESTS_STAND_IN_H

#include "gpu/kernels.h"

#include <stddef.h>

/* Device memory is mapped twice: without access, and this far above with access. The distance is a
 * multiple of 2^32, so adding it never changes an int. */
#define STAND_IN_ARENA_BYTES (UINT64_C(1) << 36)

enum stand_in_kind {
    STAND_IN_PAGEABLE,
    STAND_IN_DEVICE,
    STAND_IN_MANAGED,
    STAND_IN_PINNED,
    STAND_IN_KINDS
};

void *stand_in_allocate(enum stand_in_kind kind, size_t bytes);
bool stand_in_release(void *address, bool is_pinned);
uint64_t stand_in_bytes_in_use(enum stand_in_kind kind);
enum stand_in_kind stand_in_kind_of(const void *address);
/* False if the range leaves its allocation, or is device memory that is not allocated. */
bool stand_in_is_valid(const void *address, size_t bytes);

/* From a device address to its accessible twin, and back. Other addresses stay as they are. */
void *stand_in_reach(const void *address);
void *stand_in_hide(const void *address);

/* Work of another library. False if the stream belongs to another device. */
bool stand_in_enqueue(void *stream, void (*function)(void *argument), void *argument);

union stand_in_task {
    struct vmb_piece_task pieces;
    struct vmb_compute_task compute;
};

/* False if the kernel would touch memory that a device cannot. */
bool stand_in_run_kernel(enum vmb_kernel kernel, union stand_in_task task, unsigned blocks,
                         unsigned threads);

#endif
