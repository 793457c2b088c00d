/* Fill and check speed on 256 MiB, each as a median ratio to a memcpy that ran just before.
 * Prints "TYPE copy|OP FILL CHECK". An op fills one rank's operand and checks two ranks' total. */
#include "base/heap.h"
#include "base/statistics.h"
#include "data/pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BYTES (UINT64_C(256) << 20)
#define REPEATS 5

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double take_median(struct vmb_samples *samples)
{
    vmb_samples_sort(samples);
    const double median = vmb_median_of(samples).value;
    vmb_samples_free(samples);
    return median;
}

static bool measure(const char *name, struct vmb_pattern input, struct vmb_pattern result,
                    char *memory)
{
    const uint64_t count = BYTES / input.type->size;
    struct vmb_samples fills = {0}, checks = {0};
    bool matched = true;
    vmb_pattern_write(&result, 0, count, memory);
    for (int i = 0; i < REPEATS; i++) {
        const double start = now();
        memcpy(memory + BYTES, memory, BYTES);
        const double copied = now();
        matched &= vmb_pattern_matches(&result, 0, count, memory + BYTES);
        const double checked = now();
        vmb_pattern_write(&input, 0, count, memory + BYTES);
        vmb_samples_add(&fills, (copied - start) / (now() - checked));
        vmb_samples_add(&checks, (copied - start) / (checked - copied));
    }
    printf("%s %s %.3f %.3f\n", input.type->name, name, take_median(&fills), take_median(&checks));
    return matched;
}

int main(void)
{
    const enum vmb_type_id ids[] = {VMB_TYPE_INT8_T,           VMB_TYPE_INT32_T,
                                    VMB_TYPE_INT64_T,          VMB_TYPE_FLOAT,
                                    VMB_TYPE_DOUBLE,           VMB_TYPE_C_FLOAT_COMPLEX,
                                    VMB_TYPE_C_DOUBLE_COMPLEX, VMB_TYPE_C_LONG_DOUBLE_COMPLEX,
                                    VMB_TYPE_SHORT_INT,        VMB_TYPE_2INT,
                                    VMB_TYPE_LONG_INT,         VMB_TYPE_FLOAT_INT,
                                    VMB_TYPE_DOUBLE_INT,       VMB_TYPE_LONG_DOUBLE_INT};
    const struct vmb_round round = {0};
    char *allocation = vmb_allocate(2 * BYTES + 4096, 1);
    char *memory = allocation + -(uintptr_t)allocation % 4096;
    memset(memory, 1, 2 * BYTES);
    bool matched = true;
    for (size_t i = 0; i < VMB_LENGTH(ids); i++) {
        const struct vmb_type *type = vmb_type(ids[i]);
        const struct vmb_pattern copy = vmb_copy_pattern(type, round, 0, 1);
        matched &= measure("copy", copy, copy, memory);
        for (enum vmb_op op = VMB_OP_SUM; op <= VMB_OP_MINLOC; op++) {
            const struct vmb_reduction reduction = {type, op, 2, BYTES / type->size};
            if (vmb_op_accepts(op, type))
                matched &= measure(vmb_op_name(op), vmb_reduction_pattern(reduction, round, 0, 1),
                                   vmb_reduction_pattern(reduction, round, 0, 2), memory);
        }
    }
    free(allocation);
    return !matched;
}
