/* Whether the MPI library takes GPU pointers. */
#pragma once

#include "gpu/gpu.h"
#include "gpu/promises.h"

enum vmb_gpu_support {
    VMB_SUPPORT_NO,
    VMB_SUPPORT_YES,
    VMB_SUPPORT_UNKNOWN,
};

/* After MPI has started. */
enum vmb_gpu_support vmb_mpi_gpu_support(void);
struct vmb_excuse vmb_mpi_gpu_excuse(const struct vmb_gpu *gpu, const char *call);
/* How this library's support is turned on, in words. */
const char *vmb_mpi_gpu_switch(const struct vmb_gpu *gpu);
