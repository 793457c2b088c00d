#include "base/statistics.h"

#include "base/heap.h"

#include <math.h>
#include <stdlib.h>

void vmb_samples_add(struct vmb_samples *samples, double value)
{
    if (samples->count == samples->capacity) {
        samples->capacity = 2 * samples->capacity + 64;
        samples->value = vmb_reallocate(samples->value, samples->capacity, sizeof(double));
    }
    samples->value[samples->count++] = value;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void vmb_samples_sort(struct vmb_samples *samples)
{
    if (samples->count > 1)
        qsort(samples->value, samples->count, sizeof(double), ascending);
}

void vmb_samples_free(struct vmb_samples *samples)
{
    free(samples->value);
    *samples = (struct vmb_samples){0};
}

double vmb_percentile(const struct vmb_samples *sorted, unsigned percent)
{
    if (sorted->count == 0)
        return NAN;
    size_t number = sorted->count * percent / 100;
    return sorted->value[number > 0 ? number - 1 : 0];
}

/* The largest k with P(Binomial(n, 1/2) < k) <= 2.5%: samples k and n + 1 - k bound the median. */
static size_t interval_rank(size_t n)
{
    double log_term = -(double)n * log(2), tail = 0;
    for (size_t k = 0;; k++) {
        tail += exp(log_term);
        if (tail > 0.025)
            return k;
        log_term += log((double)(n - k) / (double)(k + 1));
    }
}

struct vmb_median vmb_median_of(const struct vmb_samples *sorted)
{
    struct vmb_median median = {NAN, NAN, NAN};
    size_t n = sorted->count;
    if (n == 0)
        return median;
    median.value = (sorted->value[(n - 1) / 2] + sorted->value[n / 2]) / 2;
    size_t k = interval_rank(n);
    if (k > 0) {
        median.low = sorted->value[k - 1];
        median.high = sorted->value[n - k];
    }
    return median;
}
