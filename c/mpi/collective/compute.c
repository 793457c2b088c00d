#include "compute.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "measure/overlap.h"

#include <stdlib.h>

#define PACING_SECONDS 0.005 /* long beside the cost of a launch */
#define MOST_STEPS (UINT64_C(1) << 32)

bool vmb_read_compute_place(const char *text, void *field, struct vmb_error *error)
{
    static const char *const places[] = {"cpu", "gpu", "both", NULL};
    int place = 0;
    if (!vmb_parse_keyword(text, places, &place, error))
        return false;
    *(enum vmb_compute_place *)field = (enum vmb_compute_place)place;
    return place == VMB_COMPUTE_ON_CPU || (vmb_gpu() && vmb_gpu()->start_compute) ||
           vmb_fail(error, VMB_NO_KERNELS, "'%s' needs a build with GPU kernels", text);
}

/* The host works until `deadline` while the kernel runs, and then waits for it. */
static double work_on_gpu(const struct vmb_compute *compute, uint64_t steps, double deadline)
{
    vmb_gpu()->start_compute(compute->array, compute->array_size, steps, compute->error);
    vmb_work_until(deadline);
    vmb_gpu()->finish_compute(compute->error);
    return MPI_Wtime();
}

bool vmb_compute_open(struct vmb_compute *compute, const struct vmb_accelerator *accelerator,
                      struct vmb_error *error)
{
    if (compute->place == VMB_COMPUTE_ON_CPU)
        return true;
    const struct vmb_memory *device = vmb_gpu()->device;
    const uint64_t bytes = vmb_size_product(compute->array_size, sizeof(float));
    compute->error = error;
    if (vmb_accelerator_has_device(accelerator, error))
        compute->array = device->allocate(bytes, error);
    if (!compute->array)
        return false;
    void *zeros = vmb_allocate(bytes, 1);
    device->copy(compute->array, zeros, bytes, error);
    free(zeros);
    work_on_gpu(compute, 1, 0); /* the first launch loads the kernel */
    double seconds = 0;
    for (uint64_t steps = 1; seconds < PACING_SECONDS && steps <= MOST_STEPS; steps *= 2) {
        const double start = MPI_Wtime();
        seconds = work_on_gpu(compute, steps, 0) - start;
        compute->step_seconds = seconds / (double)steps;
    }
    return error->code == VMB_OK;
}

void vmb_compute_close(struct vmb_compute *compute)
{
    if (compute->array)
        vmb_gpu()->device->release(compute->array);
}

double vmb_compute_for(const struct vmb_compute *compute, double now, double seconds)
{
    const double deadline = now + seconds;
    if (compute->place == VMB_COMPUTE_ON_CPU)
        return vmb_work_until(deadline);
    do {
        const uint64_t steps = 1 + (uint64_t)((deadline - now) / compute->step_seconds);
        now = work_on_gpu(compute, steps, compute->place == VMB_COMPUTE_ON_BOTH ? deadline : 0);
    } while (now < deadline);
    return now;
}
