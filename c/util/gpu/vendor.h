/* Where CUDA and HIP differ. GPU(Malloc) is cudaMalloc or hipMalloc. */
#pragma once

#include "config.h"

#ifdef VMB_ROCM

#define __HIP_PLATFORM_AMD__ 1 /* NOLINT: the name is HIP's */
#include <hip/hip_runtime_api.h>

#define GPU(name) hip##name
#define GPU_PREFIX "hip"
#define GPU_NAME "rocm"
#define GPU_TAG "-ROCM"
#define GPU_ALLOCATE_PINNED hipHostMalloc
#define GPU_RELEASE_PINNED hipHostFree
#define GPU_CAN_PREFETCH hipDeviceAttributeConcurrentManagedAccess
#if HIP_VERSION_MAJOR >= 6
#define GPU_POINTER_TYPE type
#else
#define GPU_POINTER_TYPE memoryType
#endif

typedef hipDeviceProp_t gpu_properties;
typedef hipPointerAttribute_t gpu_pointer_attributes;

#else

#include <cuda_runtime_api.h>

#define GPU(name) cuda##name
#define GPU_PREFIX "cuda"
#define GPU_NAME "cuda"
#define GPU_TAG "-CUDA"
#define GPU_ALLOCATE_PINNED cudaHostAlloc
#define GPU_RELEASE_PINNED cudaFreeHost
#define GPU_CAN_PREFETCH cudaDevAttrConcurrentManagedAccess
#define GPU_POINTER_TYPE type

typedef struct cudaDeviceProp gpu_properties;
typedef struct cudaPointerAttributes gpu_pointer_attributes;

#endif

typedef GPU(Error_t) gpu_status;
typedef GPU(Stream_t) gpu_stream;

/* `place` is a device's index, or GPU(CpuDeviceId). */
static inline gpu_status gpu_prefetch(const void *bytes, size_t count, int place, gpu_stream stream)
{
#if !defined(VMB_ROCM) && CUDART_VERSION >= 13000
    const struct cudaMemLocation host = {.type = cudaMemLocationTypeHost},
                                 device = {.type = cudaMemLocationTypeDevice, .id = place};
    return cudaMemPrefetchAsync(bytes, count, place == cudaCpuDeviceId ? host : device, 0, stream);
#else
    return GPU(MemPrefetchAsync)(bytes, count, place, stream);
#endif
}
