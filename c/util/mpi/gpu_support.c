#include "mpi/gpu_support.h"

#include "config.h"
#include "mpi/job.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_MPI_EXT_H
#include <mpi-ext.h>
#endif

static const struct library {
    const char *name;     /* in the version string; derivatives come before MPICH */
    const char *variable; /* without which support is off, for when there is no query */
    const char *cuda_switch, *rocm_switch;
} libraries[] = {
    {"Open MPI", NULL, "OMPI_MCA_opal_cuda_support=1, in an Open MPI built --with-cuda",
     "an Open MPI built --with-rocm"},
    {"CRAY", "MPICH_GPU_SUPPORT_ENABLED", "MPICH_GPU_SUPPORT_ENABLED=1",
     "MPICH_GPU_SUPPORT_ENABLED=1"},
    {"Intel", "I_MPI_OFFLOAD", "I_MPI_OFFLOAD=1", "another MPI library"},
    {"MVAPICH2", NULL, "MV2_USE_CUDA=1", "MV2_USE_ROCM=1"},
    {"MVAPICH", NULL, "MVP_ENABLE_GPU=1, in an MVAPICH built for CUDA",
     "MVP_ENABLE_GPU=1, in an MVAPICH built for ROCm"},
    {"MPICH", NULL, "MPIR_CVAR_ENABLE_GPU=1, in an MPICH built --with-cuda",
     "MPIR_CVAR_ENABLE_GPU=1, in an MPICH built --with-hip"},
    {"", NULL, "see the library's manual", "see the library's manual"},
};

static const struct library *this_library(void)
{
    const struct vmb_library_version version = vmb_library_version();
    const struct library *library = libraries;
    while (!strstr(version.chars, library->name))
        library++;
    return library;
}

static bool is_cuda(const struct vmb_gpu *gpu)
{
    return strcmp(gpu->name, "cuda") == 0;
}

enum vmb_gpu_support vmb_mpi_gpu_support(void)
{
#if defined(VMB_MPI_GPU_KIND)
    int is_supported = 0;
    MPIX_GPU_query_support(VMB_MPI_GPU_KIND, &is_supported);
    return is_supported ? VMB_SUPPORT_YES : VMB_SUPPORT_NO;
#elif defined(VMB_MPI_GPU_QUERY)
    return VMB_MPI_GPU_QUERY() ? VMB_SUPPORT_YES : VMB_SUPPORT_NO;
#else
    const char *variable = this_library()->variable;
    if (!variable)
        return VMB_SUPPORT_UNKNOWN;
    const char *value = getenv(variable);
    return value && strcmp(value, "0") != 0 ? VMB_SUPPORT_YES : VMB_SUPPORT_NO;
#endif
}

struct vmb_excuse vmb_mpi_gpu_excuse(const struct vmb_gpu *gpu, const char *call)
{
    return vmb_excuse_for(vmb_library_version().chars, is_cuda(gpu), call);
}

const char *vmb_mpi_gpu_switch(const struct vmb_gpu *gpu)
{
    return is_cuda(gpu) ? this_library()->cuda_switch : this_library()->rocm_switch;
}
