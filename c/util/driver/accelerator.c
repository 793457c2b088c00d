#include "driver/accelerator.h"

#include "gpu/gpu.h"
#include "mpi/gpu_support.h"

#include <string.h>

static bool read_accelerator(const char *text, void *field, struct vmb_error *error)
{
    static const char *const kinds[] = {"cuda", "managed", "rocm", "openacc", "sycl", NULL};
    const struct vmb_gpu *gpu = vmb_gpu();
    const struct vmb_memory **chosen = field;
    int kind = 0;
    if (!vmb_parse_keyword(text, kinds, &kind, error))
        return false;
    if (gpu && strcmp(kinds[kind], gpu->name) == 0)
        *chosen = gpu->device;
    else if (gpu && strcmp(kinds[kind], "managed") == 0)
        *chosen = gpu->managed_on_device;
    else
        return vmb_fail(error, VMB_NO_ACCELERATOR,
                        "'%s' is not built into this VMB, which has %s%s", text,
                        gpu ? gpu->name : "no GPU support",
                        gpu ? " and managed" : " (see --enable-cuda and --enable-rocm)");
    return true;
}

#define AT(member) offsetof(struct vmb_accelerator, member)

const struct vmb_option vmb_accelerator_options[] = {
    {'d', "accelerator", VMB_REQUIRED, "KIND", NULL, read_accelerator, AT(chosen),
     VMB_NEUTRAL | VMB_ABBREVIABLE,
     .help = "Keep buffers in cuda, rocm or managed memory. In one-sided and point-to-point "
             "programs, two words place each side: H (host), D (device), M or MH (managed, on "
             "the host), MD (managed, on the device). A kind that is not built in exits with "
             "status 77."},
    {0, "staging", VMB_REQUIRED, "none|host", "none", NULL, AT(staged), VMB_ABBREVIABLE,
     .help = "With host, copy GPU buffers through pinned host memory around each MPI call, "
             "inside the timed span."},
    {0, "check-on", VMB_REQUIRED, "device|host", NULL, NULL, AT(check_on),
     VMB_CONDITION | VMB_ABBREVIABLE,
     .help = "Where GPU buffers are filled and compared. Default: device, if kernels are built."},
    {0, "assume-gpu-aware", VMB_NO_ARGUMENT, NULL, NULL, vmb_read_flag, AT(assumes_gpu_aware),
     VMB_NEUTRAL | VMB_ABBREVIABLE,
     .help = "Give MPI GPU pointers even if it reports no support for them, and count a failure "
             "as a fault even in a call that its manual excepts."},
    {0},
};

enum place {
    HOST,
    DEVICE,
    MANAGED,
    MANAGED_ON_HOST,
    MANAGED_ON_DEVICE
};

static const struct vmb_memory *memory_at(enum place place, const struct vmb_memory *chosen)
{
    const struct vmb_gpu *gpu = vmb_gpu();
    if (place == HOST)
        return &vmb_host_memory;
    if (place == DEVICE)
        return chosen ? chosen : gpu->device;
    return place == MANAGED_ON_DEVICE ? gpu->managed_on_device : gpu->managed_on_host;
}

static bool read_words(struct vmb_accelerator *accelerator, const struct vmb_words *words,
                       struct vmb_error *error)
{
    static const char *const places[] = {"H", "D", "M", "MH", "MD", NULL};
    for (size_t i = 0; i < words->count; i++) {
        struct vmb_error unknown = {0};
        int place = 0;
        if (i >= 2 || words->count == 1 ||
            !vmb_parse_keyword(words->word[i], places, &place, &unknown))
            return vmb_fail(error, VMB_USAGE,
                            "'%s' is a stray word; besides options there can only be two of H, D "
                            "and M, and -z takes its list attached, as in -z50,95",
                            words->word[i]);
        /* Harnesses pass "D D" to builds without GPU support, and expect host memory. */
        if (vmb_gpu() && accelerator->sides != VMB_ONE_SIDE)
            accelerator->side[i] = memory_at((enum place)place, accelerator->chosen);
    }
    return true;
}

static bool stays_on_device(const struct vmb_accelerator *accelerator, struct vmb_error *error)
{
    if (accelerator->side[0]->is_host || accelerator->side[1]->is_host)
        return vmb_fail(error, VMB_USAGE, "'H': this program takes GPU memory only; use D or M");
    return !accelerator->staged ||
           vmb_fail(error, VMB_USAGE, "--staging: 'host' is for MPI, which sees no buffer here");
}

bool vmb_accelerator_choose(struct vmb_accelerator *accelerator, enum vmb_sides sides,
                            const struct vmb_words *words, struct vmb_error *error)
{
    const struct vmb_gpu *gpu = vmb_gpu();
    const struct vmb_memory *chosen = accelerator->chosen;
    const struct vmb_memory *usual = accelerator->is_device_only ? gpu->device : &vmb_host_memory;
    accelerator->side[0] = accelerator->side[1] = chosen ? chosen : usual;
    accelerator->sides = sides;
    accelerator->assumes_gpu_aware |= accelerator->is_device_only;
    if (!read_words(accelerator, words, error) ||
        (accelerator->is_device_only && !stays_on_device(accelerator, error)))
        return false;
    if (!vmb_accelerator_in_use(accelerator)) {
        accelerator->staged = false;
        return true;
    }
    if (chosen != gpu->managed_on_device)
        accelerator->tag = gpu->tag;
    if (accelerator->check_on == VMB_CHECK_ANYWHERE)
        accelerator->check_on = gpu->device->start_fill ? VMB_CHECK_ON_DEVICE : VMB_CHECK_ON_HOST;
    if (accelerator->check_on == VMB_CHECK_ON_DEVICE && !gpu->device->start_fill)
        return vmb_fail(error, VMB_NO_KERNELS,
                        "--check-on device needs kernels, which --enable-%s=basic left out",
                        gpu->name);
    accelerator->needs_device = true;
    return true;
}

bool vmb_accelerator_take_device(struct vmb_accelerator *accelerator, struct vmb_error *error)
{
    uint64_t local_rank = 0;
    if (!accelerator->needs_device)
        return true;
    if (!vmb_local_rank(&local_rank, &accelerator->knows_local_rank, error))
        return false;
    vmb_gpu()->open(local_rank, &accelerator->device, &accelerator->device_error);
    return true;
}

bool vmb_accelerator_has_device(const struct vmb_accelerator *accelerator, struct vmb_error *error)
{
    const struct vmb_error *failure = &accelerator->device_error;
    return failure->code == VMB_OK || vmb_fail(error, failure->code, "%s", failure->message);
}

static bool check_mpi_support(const char *program, bool speaks, struct vmb_error *error)
{
    const struct vmb_gpu *gpu = vmb_gpu();
    const enum vmb_gpu_support support = vmb_mpi_gpu_support();
    if (support == VMB_SUPPORT_NO)
        return vmb_fail(error, VMB_NOT_GPU_AWARE,
                        "this MPI library reports no support for %s memory. Use --staging host, "
                        "or turn its support on (%s), or override with --assume-gpu-aware",
                        gpu->name, vmb_mpi_gpu_switch(gpu));
    if (support == VMB_SUPPORT_UNKNOWN && speaks)
        vmb_diagnose(program,
                     "warning: this MPI library does not say whether it supports %s memory. If it "
                     "crashes, use --staging host, or turn its support on (%s)",
                     gpu->name, vmb_mpi_gpu_switch(gpu));
    return true;
}

/* The lowest rank of the second side. */
static int second_side(const struct vmb_accelerator *accelerator, int ranks)
{
    if (accelerator->first_group)
        return accelerator->first_group;
    return accelerator->sides == VMB_HALVES ? (ranks + 1) / 2 : ranks - 1;
}

bool vmb_accelerator_place(const struct vmb_accelerator *accelerator, const char *program,
                           const struct vmb_comm *comm, struct vmb_placement *placement,
                           struct vmb_error *error)
{
    const struct vmb_memory *memory =
        accelerator->side[comm->rank >= second_side(accelerator, comm->ranks)];
    *placement = (struct vmb_placement){.memory = memory, .bounce = &vmb_host_memory};
    if (memory->is_host)
        return true;
    if (!vmb_accelerator_has_device(accelerator, error))
        return false;
    placement->bounce = vmb_gpu()->pinned;
    placement->staged = accelerator->staged;
    placement->check_in_place = accelerator->check_on == VMB_CHECK_ON_DEVICE;

    const bool speaks = comm->rank == (accelerator->side[0]->is_host ? comm->ranks - 1 : 0);
    if (speaks && !accelerator->knows_local_rank && accelerator->device.count > 1)
        vmb_diagnose(program, "warning: the launcher gave no local rank, so every rank "
                              "uses device 0; set LOCAL_RANK for each");
    return accelerator->staged || accelerator->assumes_gpu_aware ||
           check_mpi_support(program, speaks, error);
}

struct vmb_excuse vmb_accelerator_excuse(const struct vmb_accelerator *accelerator,
                                         const char *call)
{
    if (!vmb_accelerator_in_use(accelerator) || accelerator->staged ||
        accelerator->assumes_gpu_aware)
        return (struct vmb_excuse){0};
    if (accelerator->side[0] != vmb_gpu()->device && accelerator->side[1] != vmb_gpu()->device)
        return (struct vmb_excuse){0}; /* the host can touch managed memory */
    return vmb_mpi_gpu_excuse(vmb_gpu(), call);
}

bool vmb_accelerator_in_use(const struct vmb_accelerator *accelerator)
{
    return !accelerator->side[0]->is_host || !accelerator->side[1]->is_host;
}

void vmb_accelerator_print(const struct vmb_accelerator *accelerator, int ranks)
{
    const char *first = accelerator->side[0]->label, *second = accelerator->side[1]->label;
    if (!vmb_accelerator_in_use(accelerator) && !accelerator->chosen)
        return;
    if (accelerator->is_device_only && accelerator->sides != VMB_ONE_SIDE)
        printf("# Send Buffer on %s and Receive Buffer on %s\n", first, second);
    else if (accelerator->is_device_only && accelerator->side[0] == vmb_gpu()->device)
        return;
    else if (accelerator->sides == VMB_ONE_SIDE)
        printf("# Memory on %s\n", first);
    else if (ranks == 2)
        printf("# Rank 0 Memory on %s and Rank 1 Memory on %s\n", first, second);
    else
        printf("# Memory on %s below Rank %d, and on %s from there\n", first,
               second_side(accelerator, ranks), second);
    if (accelerator->staged)
        printf("# Staging: through pinned host memory, inside the timed span\n");
}

void vmb_accelerator_record(const struct vmb_accelerator *accelerator, struct vmb_record *record)
{
    struct vmb_text memory = {0};
    vmb_text_add(&memory, "%s", accelerator->side[0]->name);
    if (accelerator->side[1] != accelerator->side[0])
        vmb_text_add(&memory, ",%s", accelerator->side[1]->name);
    vmb_record_text(record, "memory", memory.chars);
    vmb_text_free(&memory);
    if (!vmb_accelerator_in_use(accelerator))
        return;
    vmb_record_text(record, "staging", accelerator->staged ? "host" : "none");
    vmb_record_text(record, "check_on",
                    accelerator->check_on == VMB_CHECK_ON_DEVICE ? "device" : "host");
}

void vmb_accelerator_describe_device(const struct vmb_accelerator *accelerator,
                                     const struct vmb_memory *memory, struct vmb_text *text)
{
    const struct vmb_device *device = &accelerator->device;
    if (memory->is_host)
        vmb_text_add(text, "%s", vmb_host_memory.name);
    else
        vmb_text_add(text, "%s:%d %s (%s)", vmb_gpu()->name, device->index, device->name,
                     device->bus);
}
