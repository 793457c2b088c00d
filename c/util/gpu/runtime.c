/* The back end, written once for the CUDA and HIP runtimes. */
#include "base/sizes.h"
#include "gpu/gpu.h"
#include "gpu/kernels.h"
#include "gpu/vendor.h"

#include <stdio.h>

#define QUOTED(name) #name
#define NAME_OF(function) QUOTED(function)
/* Calls the runtime, and on failure sets `error` and gives false. */
#define TRY(error, function, ...) succeeded(function(__VA_ARGS__), NAME_OF(function), error)

/* A process has one device, until it ends: MPI may use the context as late as MPI_Finalize. */
static struct {
    struct vmb_device device; /* once it is open */
    int index, can_prefetch;
    /* Neither waits for the default stream, which would hide an MPI call that returned early. */
    gpu_stream stream, compute_stream;
} context;

static bool succeeded(gpu_status status, const char *call, struct vmb_error *error)
{
    if (status == GPU(Success))
        return true;
    (void)GPU(GetLastError)(); /* or MPI would take it for its own */
    return vmb_fail(error, VMB_RUNTIME, "%s: %s (%s, %d)", call, GPU(GetErrorString)(status),
                    GPU(GetErrorName)(status), (int)status);
}

/* The current device is a property of each thread. */
static bool enter(struct vmb_error *error)
{
    static _Thread_local bool has_device;
    has_device = has_device || TRY(error, GPU(SetDevice), context.index);
    return has_device;
}

static bool finish(struct vmb_error *error)
{
    return TRY(error, GPU(StreamSynchronize), context.stream);
}

static void *allocated(void *memory, uint64_t bytes, const char *kind,
                       const struct vmb_error *cause, struct vmb_error *error)
{
    if (cause->code == VMB_OK)
        return memory;
    vmb_fail(error, VMB_OUT_OF_MEMORY, "cannot allocate %s of %s memory: %s",
             vmb_readable_size(bytes).chars, kind, cause->message);
    return NULL;
}

static void *allocate_device(uint64_t bytes, struct vmb_error *error)
{
    struct vmb_error cause = {0};
    void *memory = NULL;
    if (enter(&cause))
        TRY(&cause, GPU(Malloc), &memory, vmb_max(bytes, 1));
    return allocated(memory, bytes, "device", &cause, error);
}

static void *allocate_managed(uint64_t bytes, struct vmb_error *error)
{
    struct vmb_error cause = {0};
    void *memory = NULL;
    if (enter(&cause))
        TRY(&cause, GPU(MallocManaged), &memory, vmb_max(bytes, 1), GPU(MemAttachGlobal));
    return allocated(memory, bytes, "managed", &cause, error);
}

static void *allocate_pinned(uint64_t bytes, struct vmb_error *error)
{
    struct vmb_error cause = {0};
    void *memory = NULL;
    if (enter(&cause))
        TRY(&cause, GPU_ALLOCATE_PINNED, &memory, vmb_max(bytes, 1), 0);
    return allocated(memory, bytes, "pinned host", &cause, error);
}

static void release_device(void *memory)
{
    struct vmb_error error = {0};
    if (!TRY(&error, GPU(Free), memory))
        vmb_diagnose("vmb", "warning: %s", error.message);
}

static void release_pinned(void *memory)
{
    struct vmb_error error = {0};
    if (!TRY(&error, GPU_RELEASE_PINNED, memory))
        vmb_diagnose("vmb", "warning: %s", error.message);
}

static bool start_copy(void *to, const void *from, uint64_t bytes, struct vmb_error *error)
{
    return enter(error) &&
           TRY(error, GPU(MemcpyAsync), to, from, bytes, GPU(MemcpyDefault), context.stream);
}

static bool copy(void *to, const void *from, uint64_t bytes, struct vmb_error *error)
{
    return bytes == 0 || (start_copy(to, from, bytes, error) && finish(error));
}

static bool move_pages(const void *memory, uint64_t bytes, int place, struct vmb_error *error)
{
    if (bytes == 0 || !context.can_prefetch)
        return true;
    return enter(error) && succeeded(gpu_prefetch(memory, bytes, place, context.stream),
                                     GPU_PREFIX "MemPrefetchAsync", error);
}

static bool settle_on_host(const void *memory, uint64_t bytes, struct vmb_error *error)
{
    return move_pages(memory, bytes, GPU(CpuDeviceId), error);
}

static bool settle_on_device(const void *memory, uint64_t bytes, struct vmb_error *error)
{
    return move_pages(memory, bytes, context.index, error);
}

static bool is_device_address(const void *address)
{
    gpu_pointer_attributes attributes;
    if (GPU(PointerGetAttributes)(&attributes, address) == GPU(Success))
        return attributes.GPU_POINTER_TYPE == GPU(MemoryTypeDevice);
    (void)GPU(GetLastError)(); /* HIP 5 answers so for ordinary host memory */
    return false;
}

#ifdef VMB_GPU_KERNELS
#define MOST_THREAD_BLOCKS 4096 /* fills any device; the kernels loop over the rest */

static bool launch(enum vmb_kernel kernel, void *task, uint64_t threads, gpu_stream stream,
                   struct vmb_error *error)
{
    const uint64_t blocks = vmb_min(threads / VMB_KERNEL_THREADS + 1, MOST_THREAD_BLOCKS);
    const dim3 grid = {(unsigned)blocks, 1, 1}, block = {VMB_KERNEL_THREADS, 1, 1};
    return TRY(error, GPU(LaunchKernel), vmb_kernel_handle(kernel), grid, block, &task, 0, stream);
}

static bool launch_on_pieces(enum vmb_kernel kernel, struct vmb_piece_task task,
                             struct vmb_error *error)
{
    return enter(error) &&
           launch(kernel, &task, task.blocks * VMB_KERNEL_TEAM, context.stream, error);
}

static bool start_fill(struct vmb_piece_task task, struct vmb_error *error)
{
    return launch_on_pieces(VMB_KERNEL_FILL, task, error);
}

static bool start_compare(struct vmb_piece_task task, struct vmb_error *error)
{
    return launch_on_pieces(VMB_KERNEL_COMPARE, task, error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes them */
static bool start_compute(float *values, uint64_t count, uint64_t steps, struct vmb_error *error)
{
    struct vmb_compute_task task = {values, count, steps};
    return enter(error) && launch(VMB_KERNEL_COMPUTE, &task, count, context.compute_stream, error);
}

static bool finish_compute(struct vmb_error *error)
{
    return TRY(error, GPU(StreamSynchronize), context.compute_stream);
}

#define WORD_KERNELS .start_fill = start_fill, .start_compare = start_compare
#define COMPUTE_KERNEL .start_compute = start_compute, .finish_compute = finish_compute
#else
#define WORD_KERNELS .start_fill = NULL
#define COMPUTE_KERNEL .start_compute = NULL
#endif

static bool open_device(uint64_t local_rank, struct vmb_device *device, struct vmb_error *error)
{
    struct vmb_error cause = {0};
    *device = context.device;
    if (device->count > 0) /* an earlier command of the launch took it */
        return true;
    if (!TRY(&cause, GPU(GetDeviceCount), &device->count) || device->count < 1)
        return vmb_fail(error, VMB_NO_DEVICE, "no %s device can be used: %s", GPU_NAME,
                        cause.code == VMB_OK ? "none is visible" : cause.message);
    const int index = (int)(local_rank % (uint64_t)device->count);
    context.index = device->index = index;
    gpu_properties properties;
    if (!enter(error) || !TRY(error, GPU(GetDeviceProperties), &properties, index) ||
        !TRY(error, GPU(DeviceGetPCIBusId), device->bus, sizeof device->bus, index) ||
        !TRY(error, GPU(DeviceGetAttribute), &context.can_prefetch, GPU_CAN_PREFETCH, index) ||
        !TRY(error, GPU(StreamCreateWithFlags), &context.stream, GPU(StreamNonBlocking)) ||
        !TRY(error, GPU(StreamCreateWithFlags), &context.compute_stream, GPU(StreamNonBlocking)))
        return false;
    snprintf(device->name, sizeof device->name, "%s", properties.name);
    context.device = *device;
    return true;
}

static bool free_bytes(uint64_t *bytes, struct vmb_error *error)
{
    size_t unused = 0, total = 0;
    const bool known = enter(error) && TRY(error, GPU(MemGetInfo), &unused, &total);
    *bytes = unused;
    return known;
}

#define ON_GPU                                                                                     \
    .release = release_device, .copy = copy, .start_copy = start_copy, .wait = finish,             \
    .hides = is_device_address, WORD_KERNELS
#define MANAGED .label = "MANAGED (M)", .allocate = allocate_managed, ON_GPU

static const struct vmb_memory
    device_memory = {.name = GPU_NAME, .label = "DEVICE (D)", .allocate = allocate_device, ON_GPU},
    managed_on_device = {.name = "managed", .start_settling = settle_on_device, MANAGED},
    managed_on_host = {.name = "managed-host", .start_settling = settle_on_host, MANAGED};

static const struct vmb_memory pinned_memory = {
    .name = "pinned",
    .label = "HOST (H)",
    .is_host = true,
    .allocate = allocate_pinned,
    .release = release_pinned,
    .copy = copy,
};

const struct vmb_gpu *vmb_gpu(void)
{
    static const struct vmb_gpu gpu = {
        .name = GPU_NAME,
        .tag = GPU_TAG,
        .device = &device_memory,
        .pinned = &pinned_memory,
        .managed_on_host = &managed_on_host,
        .managed_on_device = &managed_on_device,
        .open = open_device,
        .enter = enter,
        .free_bytes = free_bytes,
        COMPUTE_KERNEL,
    };
    return &gpu;
}
