/* Order statistics over timing samples. */
#pragma once

#include <stddef.h>

/* The fewest samples whose range is a 95% interval for the median. */
#define VMB_FEWEST_SAMPLES 6

/* Starts zeroed. */
struct vmb_samples {
    double *value;
    size_t count, capacity;
};

void vmb_samples_add(struct vmb_samples *samples, double value);
void vmb_samples_sort(struct vmb_samples *samples);
void vmb_samples_free(struct vmb_samples *samples);

/* Sample number floor(N p / 100), counting from 1, and never below the first. */
double vmb_percentile(const struct vmb_samples *sorted, unsigned percent);

struct vmb_median {
    double value;
    double low, high; /* a distribution-free 95% interval; NaN with too few samples */
};

struct vmb_median vmb_median_of(const struct vmb_samples *sorted);
