/* The entry points that the back end calls, checked against the vendor's own header. */
#include "gpu/vendor.h"
#include "stand_in.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef VMB_ROCM
#define HOOK(name) __hip##name
#define NO_MEMORY hipErrorOutOfMemory
typedef hipMemcpyKind copy_kind;
typedef hipDeviceAttribute_t device_attribute;
#else
#define HOOK(name) __cuda##name
#define NO_MEMORY cudaErrorMemoryAllocation
typedef enum cudaMemcpyKind copy_kind;
typedef enum cudaDeviceAttr device_attribute;
#endif

#define KERNELS 3
#define QUEUE_LENGTH 1024

struct work {
    void (*function)(void *argument), *argument;
    void *to; /* NULL for a kernel */
    const void *from;
    size_t bytes;
    enum vmb_kernel kernel;
    union stand_in_task task;
    unsigned blocks, threads;
};

struct stream {
    pthread_mutex_t lock;
    int device;
    size_t length;
    bool was_queried;
    struct work queue[QUEUE_LENGTH];
};

static const char *const kernel_names[KERNELS] = {"fill", "compare", "compute"};
static const void *kernel_handles[KERNELS];
static _Thread_local int current_device;
static struct {
    _Atomic uint64_t launches[KERNELS], copies, pinned_peak, moves_to_host, moves_to_device;
    _Atomic uint64_t waits, largest_download;
} used;

static long setting(const char *name, long fallback)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : fallback;
}

static bool is_named(const char *variable, const char *name)
{
    const char *value = getenv(variable);
    return value && strcmp(value, name) == 0;
}

static gpu_status outcome(const char *function, bool is_legal)
{
    static _Atomic long calls;
    if (is_named("STAND_IN_FAIL", function) && ++calls >= setting("STAND_IN_FAIL_FROM", 1))
        return GPU(ErrorUnknown);
    return is_legal ? GPU(Success) : GPU(ErrorInvalidValue);
}

__attribute__((destructor)) static void report(void)
{
    if (getenv("STAND_IN_REPORT"))
        fprintf(stderr,
                "stand-in: fill=%" PRIu64 " compare=%" PRIu64 " compute=%" PRIu64 " copies=%" PRIu64
                " pinned=%" PRIu64 " to_host=%" PRIu64 " to_device=%" PRIu64 " waits=%" PRIu64
                " largest_download=%" PRIu64 "\n",
                used.launches[0], used.launches[1], used.launches[2], used.copies, used.pinned_peak,
                used.moves_to_host, used.moves_to_device, used.waits, used.largest_download);
}

/* The compiler's start-up code announces each kernel. The vendor's library is not told. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void HOOK(RegisterFunction)(void **module, const void *handle, const char *name);
void HOOK(RegisterFunction)(void **module, const void *handle, const char *name)
{
    (void)module;
    for (int kernel = 0; kernel < KERNELS; kernel++) {
        if (strstr(name, kernel_names[kernel]))
            kernel_handles[kernel] = handle;
    }
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendors differ */
gpu_status GPU(GetLastError)(void)
{
    return GPU(Success);
}

gpu_status GPU(GetDeviceCount)(int *count)
{
    *count = (int)setting("STAND_IN_DEVICES", 2);
    return outcome("GetDeviceCount", true);
}

gpu_status GPU(SetDevice)(int device)
{
    current_device = device;
    return outcome("SetDevice", device >= 0 && device < setting("STAND_IN_DEVICES", 2));
}

gpu_status GPU(GetDeviceProperties)(gpu_properties *properties, int device)
{
    snprintf(properties->name, sizeof properties->name, "Stand-in");
    return outcome("GetDeviceProperties", device == current_device);
}

gpu_status GPU(DeviceGetPCIBusId)(char *bus, int length, int device)
{
    snprintf(bus, (size_t)length, "0000:%02x:00.0", (unsigned)device);
    return outcome("DeviceGetPCIBusId", true);
}

gpu_status GPU(DeviceGetAttribute)(int *value, device_attribute attribute, int device)
{
    *value = 1;
    return outcome("DeviceGetAttribute", attribute == GPU_CAN_PREFETCH && device == current_device);
}

gpu_status GPU(MemGetInfo)(size_t *unused, size_t *total)
{
    *total = (size_t)setting("STAND_IN_MEBIBYTES", 4096) << 20;
    *unused = *total - stand_in_bytes_in_use(STAND_IN_DEVICE);
    return outcome("MemGetInfo", true);
}

gpu_status GPU(Malloc)(void **address, size_t bytes)
{
    if (stand_in_bytes_in_use(STAND_IN_DEVICE) + bytes > (size_t)setting("STAND_IN_MEBIBYTES", 4096)
                                                             << 20)
        return NO_MEMORY;
    *address = stand_in_allocate(STAND_IN_DEVICE, bytes);
    return outcome("Malloc", true);
}

gpu_status GPU(MallocManaged)(void **address, size_t bytes, unsigned flags)
{
    *address = stand_in_allocate(STAND_IN_MANAGED, bytes);
    return outcome("MallocManaged", flags == GPU(MemAttachGlobal));
}

gpu_status GPU_ALLOCATE_PINNED(void **address, size_t bytes, unsigned flags)
{
    *address = stand_in_allocate(STAND_IN_PINNED, bytes);
    if (stand_in_bytes_in_use(STAND_IN_PINNED) > used.pinned_peak)
        used.pinned_peak = stand_in_bytes_in_use(STAND_IN_PINNED);
    return outcome("HostAlloc", flags == 0);
}

gpu_status GPU(Free)(void *address)
{
    return outcome("Free", stand_in_release(address, false));
}

gpu_status GPU_RELEASE_PINNED(void *address)
{
    return outcome("FreeHost", stand_in_release(address, true));
}

gpu_status GPU(PointerGetAttributes)(gpu_pointer_attributes *attributes, const void *address)
{
    const bool on_device = stand_in_kind_of(address) == STAND_IN_DEVICE;
    attributes->GPU_POINTER_TYPE = on_device ? GPU(MemoryTypeDevice) : GPU(MemoryTypeHost);
    return outcome("PointerGetAttributes", stand_in_kind_of(address) != STAND_IN_PAGEABLE);
}

static gpu_status prefetch(const void *address, size_t bytes, bool to_host)
{
    ++*(to_host ? &used.moves_to_host : &used.moves_to_device);
    return outcome("MemPrefetchAsync", stand_in_kind_of(address) == STAND_IN_MANAGED &&
                                           stand_in_is_valid(address, bytes));
}

#if !defined(VMB_ROCM) && CUDART_VERSION >= 13000
gpu_status cudaMemPrefetchAsync(const void *address, size_t bytes, struct cudaMemLocation place,
                                unsigned flags, gpu_stream stream)
{
    return stream && flags == 0 ? prefetch(address, bytes, place.type == cudaMemLocationTypeHost)
                                : cudaErrorInvalidValue;
}
#else
gpu_status GPU(MemPrefetchAsync)(const void *address, size_t bytes, int place, gpu_stream stream)
{
    return stream ? prefetch(address, bytes, place == GPU(CpuDeviceId)) : GPU(ErrorInvalidValue);
}
#endif

gpu_status GPU(StreamCreateWithFlags)(gpu_stream *handle, unsigned flags)
{
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        abort();
    pthread_mutex_init(&stream->lock, NULL);
    stream->device = current_device;
    *handle = (gpu_stream)stream;
    return outcome("StreamCreateWithFlags", flags == GPU(StreamNonBlocking));
}

static gpu_status enqueue(gpu_stream handle, gpu_status status, struct work work)
{
    struct stream *stream = (struct stream *)handle;
    if (status != GPU(Success))
        return status;
    if (stream->device != current_device)
        return GPU(ErrorInvalidResourceHandle);
    pthread_mutex_lock(&stream->lock);
    if (stream->length == QUEUE_LENGTH)
        abort();
    stream->queue[stream->length++] = work;
    pthread_mutex_unlock(&stream->lock);
    return status;
}

gpu_status GPU(MemcpyAsync)(void *to, const void *from, size_t bytes, copy_kind kind,
                            gpu_stream stream)
{
    const bool is_legal = kind == GPU(MemcpyDefault) && stand_in_is_valid(to, bytes) &&
                          stand_in_is_valid(from, bytes);
    used.copies++;
    if (stand_in_kind_of(from) == STAND_IN_DEVICE && stand_in_kind_of(to) != STAND_IN_DEVICE &&
        bytes > used.largest_download && (long)bytes != setting("STAND_IN_UNCOUNTED", 0))
        used.largest_download = bytes;
    return enqueue(stream, outcome("MemcpyAsync", is_legal),
                   (struct work){.to = to, .from = from, .bytes = bytes});
}

gpu_status GPU(LaunchKernel)(const void *handle, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, gpu_stream stream)
{
    struct work work = {.blocks = grid.x, .threads = block.x};
    while (work.kernel < KERNELS && kernel_handles[work.kernel] != handle)
        work.kernel++;
    if (work.kernel == KERNELS)
        return GPU(ErrorInvalidDeviceFunction);
    memcpy(&work.task, arguments[0],
           work.kernel == VMB_KERNEL_COMPUTE ? sizeof work.task.compute : sizeof work.task.pieces);
    used.launches[work.kernel]++;
    const bool is_legal = grid.x > 0 && block.x <= 1024 && shared_bytes == 0;
    return enqueue(stream, outcome("LaunchKernel", is_legal), work);
}

static bool is_skipped(const struct work *kernel)
{
    return is_named("STAND_IN_SKIP", kernel_names[kernel->kernel]) &&
           (!getenv("STAND_IN_ONLY_MANAGED") ||
            stand_in_kind_of(kernel->task.pieces.extras) == STAND_IN_MANAGED);
}

gpu_status GPU(StreamSynchronize)(gpu_stream handle)
{
    struct stream *stream = (struct stream *)handle;
    bool is_legal = true;
    used.waits++;
    pthread_mutex_lock(&stream->lock);
    for (const struct work *work = stream->queue; work < stream->queue + stream->length; work++) {
        if (work->function)
            work->function(work->argument);
        else if (work->to)
            memcpy(stand_in_reach(work->to), stand_in_reach(work->from), work->bytes);
        else if (!is_skipped(work))
            is_legal &= stand_in_run_kernel(work->kernel, work->task, work->blocks, work->threads);
    }
    stream->length = 0;
    pthread_mutex_unlock(&stream->lock);
    return outcome("StreamSynchronize", is_legal);
}

/* The work is done at the second query. */
gpu_status GPU(StreamQuery)(gpu_stream handle)
{
    struct stream *stream = (struct stream *)handle;
    stream->was_queried = stream->length > 0 && !stream->was_queried;
    if (stream->was_queried)
        return GPU(ErrorNotReady);
    return outcome("StreamQuery", GPU(StreamSynchronize)(handle) == GPU(Success));
}

gpu_status GPU(StreamDestroy)(gpu_stream handle)
{
    free(handle);
    return GPU(Success);
}

bool stand_in_enqueue(void *stream, void (*function)(void *argument), void *argument)
{
    return enqueue(stream, GPU(Success),
                   (struct work){.function = function, .argument = argument}) == GPU(Success);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
