/* vmb_gpu_probe [BYTES]: tests the validation itself on the first device, without MPI. It plants
 * wrong bytes that both paths must find, and times the kernels against a device copy. */
#include "base/sizes.h"
#include "base/statistics.h"
#include "check/self_test.h"
#include "gpu/gpu.h"

#include <stdio.h>
#include <time.h>

#define TRIALS 7
#define TARGET_PERCENT 90

/* Three ranks' sum of floats is the most work that a kernel does for a word. */
static struct vmb_pattern pattern_named(bool is_sum)
{
    const struct vmb_round round = {0};
    const struct vmb_reduction sum = {vmb_type(VMB_TYPE_FLOAT), VMB_OP_SUM, 3, UINT64_MAX};
    return is_sum ? vmb_reduction_pattern(sum, round, 0, 3)
                  : vmb_copy_pattern(vmb_type(VMB_TYPE_BYTE), round, 0, 1);
}

/* One path fills and the other compares, so that a mistake shared by both kernels shows too. */
static bool finds_planted_bytes(const struct vmb_buffer *buffer, const struct vmb_pattern *pattern,
                                bool on_device)
{
    struct vmb_placement *placement = &buffer->workspace->placement;
    placement->check_in_place = !on_device && placement->memory->start_fill;
    vmb_fill(vmb_whole(buffer, pattern->type), pattern);
    placement->check_in_place = on_device;
    return vmb_finds_planted_bytes(buffer, pattern);
}

static void test_paths(const struct vmb_buffer *buffer, struct vmb_error *error)
{
    const struct vmb_pattern copy = pattern_named(false), sum = pattern_named(true);
    const int paths = buffer->workspace->placement.memory->start_fill ? 2 : 1;
    for (int on_device = 0; on_device < paths && error->code == VMB_OK; on_device++) {
        const char *path = on_device ? "device" : "host";
        if (!finds_planted_bytes(buffer, &copy, on_device) ||
            !finds_planted_bytes(buffer, &sum, on_device))
            vmb_fail(error, VMB_INVALID, "the check on the %s gave a wrong verdict", path);
        else if (error->code == VMB_OK)
            printf("Check on the %s: passes right data, fails each planted wrong byte\n", path);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void time_kernels(const struct vmb_buffer *buffer, const struct vmb_buffer *other,
                         bool is_sum, struct vmb_error *error)
{
    static const char *const names[] = {"device copy", "fill", "compare"};
    const struct vmb_memory *memory = buffer->workspace->placement.memory;
    const struct vmb_pattern pattern = pattern_named(is_sum);
    const struct vmb_region region = vmb_whole(buffer, pattern.type);
    struct vmb_samples seconds[VMB_LENGTH(names)] = {0};
    buffer->workspace->placement.check_in_place = true;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = now();
        memory->copy(other->data, buffer->data, buffer->bytes, error);
        const double copied = now();
        vmb_fill(region, &pattern);
        const double filled = now();
        if (!vmb_check(region, &pattern, "buffer", &(struct vmb_verdict){0}))
            vmb_fail(error, VMB_INVALID, "the kernels disagree");
        vmb_samples_add(&seconds[2], now() - filled);
        vmb_samples_add(&seconds[1], filled - copied);
        vmb_samples_add(&seconds[0], copied - start);
    }
    double rate[VMB_LENGTH(names)];
    for (size_t i = 0; i < VMB_LENGTH(names); i++) {
        vmb_samples_sort(&seconds[i]);
        rate[i] = (double)buffer->bytes / 1e9 / vmb_median_of(&seconds[i]).value;
        vmb_samples_free(&seconds[i]);
    }
    for (size_t i = 1; i < VMB_LENGTH(names) && error->code == VMB_OK; i++) {
        const double percent = 100 * rate[i] / rate[0];
        printf("Kernel %-7s of %s: %7.1f GB/s, %3.0f%% of a %s (%.1f GB/s): %s the %d%% target\n",
               names[i], is_sum ? "sums  " : "copies", rate[i], percent, names[0], rate[0],
               percent >= TARGET_PERCENT ? "meets" : "MISSES", TARGET_PERCENT);
    }
}

static void probe(const struct vmb_gpu *gpu, uint64_t bytes, struct vmb_error *error)
{
    struct vmb_device device;
    struct vmb_workspace workspace = {0};
    struct vmb_buffer buffer = {0}, other = {0};
    const struct vmb_placement placement = {.memory = gpu->device, .bounce = gpu->pinned};
    printf("Back end: %s, %s kernels\n", gpu->name, gpu->device->start_fill ? "with" : "without");
    if (gpu->open(0, &device, error) && vmb_workspace_open(&workspace, placement, error) &&
        vmb_buffer_allocate(&buffer, &workspace, bytes) &&
        vmb_buffer_allocate(&other, &workspace, bytes)) {
        printf("Device: %s (%s), with buffers of %s\n", device.name, device.bus,
               vmb_readable_size(bytes).chars);
        vmb_buffer_use(&buffer, bytes);
        test_paths(&buffer, error);
        for (int is_sum = 0; is_sum < 2 && gpu->device->start_fill; is_sum++)
            time_kernels(&buffer, &other, is_sum, error);
    }
    vmb_buffer_release(&buffer);
    vmb_buffer_release(&other);
    vmb_workspace_close(&workspace);
}

int main(int argc, char **argv)
{
    struct vmb_error error = {0};
    uint64_t bytes = UINT64_C(1) << 30;
    if (argc > 2 || (argc == 2 && vmb_parse_size(argv[1], &bytes, &error) && bytes < 4096))
        vmb_fail(&error, VMB_USAGE, "'%s': give one size of at least 4k", argv[argc - 1]);
    if (error.code == VMB_OK)
        probe(vmb_gpu(), bytes, &error);
    if (error.code != VMB_OK)
        vmb_diagnose("vmb_gpu_probe", "%s", error.message);
    return vmb_status_of(error.code);
}
