/* An instance's list of passes, and their timings. */
#include "measure/instance.h"

#include "base/heap.h"

#include <stdlib.h>

static const struct vmb_timing untimed;

void vmb_add_pass(struct vmb_instance *instance, const struct vmb_pass *pass)
{
    struct vmb_passes *passes = &instance->passes;
    passes->pass = vmb_reallocate(passes->pass, passes->count + 1, sizeof *passes->pass);
    passes->pass[passes->count++] = pass;
}

const struct vmb_timing *vmb_timing_of(const struct vmb_passes *passes, const struct vmb_pass *pass)
{
    for (size_t i = 0; i < passes->count; i++) {
        if (passes->pass[i] == pass)
            return &passes->timing[i];
    }
    return &untimed;
}

const struct vmb_timing *vmb_last_timing(const struct vmb_passes *passes)
{
    for (size_t i = passes->count; i-- > 0;) {
        if (passes->timing[i].iterations > 0)
            return &passes->timing[i];
    }
    return &untimed;
}

static void free_timings(const struct vmb_passes *passes)
{
    for (size_t i = 0; passes->timing && i < passes->count; i++) {
        vmb_samples_free(&passes->timing[i].batches);
        vmb_samples_free(&passes->timing[i].calls);
    }
    free(passes->timing);
}

void vmb_reset_timings(struct vmb_passes *passes)
{
    free_timings(passes);
    passes->timing = vmb_allocate(passes->count, sizeof *passes->timing);
}

void vmb_passes_free(struct vmb_passes *passes)
{
    free_timings(passes);
    free(passes->pass);
}
