/* What the kernels and the C code that launches them agree on. */
#pragma once

#include "memory/pieces.h"

#define VMB_KERNEL_THREADS 256 /* in a thread block */
#define VMB_KERNEL_TEAM 32     /* threads that share one block of the pattern */

enum vmb_kernel {
    VMB_KERNEL_FILL,
    VMB_KERNEL_COMPARE,
    VMB_KERNEL_COMPUTE,
};

struct vmb_compute_task {
    float *values;
    uint64_t count, steps;
};

#ifdef __cplusplus
extern "C" {
#endif

/* The address by which the runtime knows a kernel. */
const void *vmb_kernel_handle(enum vmb_kernel kernel);

#ifdef __cplusplus
}
#endif
