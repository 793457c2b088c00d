/* Whether the MPI library takes GPU pointers. */
#pragma once

#include "gpu/gpu.h"

enum vmb_gpu_support {
    VMB_SUPPORT_NO,
    VMB_SUPPORT_YES,
    VMB_SUPPORT_UNKNOWN,
};

/* After MPI has started. */
enum vmb_gpu_support vmb_mpi_gpu_support(void);
/* False if the library's manual says that this function, such as "MPI_Put", takes none. */
bool vmb_mpi_claims_gpu_support(const char *call);
/* How this library's support is turned on, in words. */
const char *vmb_mpi_gpu_switch(const struct vmb_gpu *gpu);
