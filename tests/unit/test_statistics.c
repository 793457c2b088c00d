#include "base/statistics.h"
#include "unit.h"

#include <math.h>

/* Sample number k has the value k. */
static struct vmb_samples numbered(int count)
{
    struct vmb_samples samples = {0};
    for (int value = count; value > 0; value--)
        vmb_samples_add(&samples, value);
    vmb_samples_sort(&samples);
    return samples;
}

TEST(percentiles_count_as_omb_does)
{
    struct vmb_samples samples = numbered(5);
    assert_int_equal(vmb_percentile(&samples, 0), 1);
    assert_int_equal(vmb_percentile(&samples, 50), 2);
    assert_int_equal(vmb_percentile(&samples, 99), 4);
    assert_int_equal(vmb_percentile(&samples, 100), 5);
    assert_true(isnan(vmb_median_of(&samples).low));
    vmb_samples_free(&samples);
}

TEST(the_interval_has_the_ranks_of_the_sign_test)
{
    const int rows[][3] = {{6, 1, 6}, {10, 2, 9}, {20, 6, 15}, {100, 40, 61}, {10000, 4902, 5099}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct vmb_samples samples = numbered(rows[i][0]);
        const struct vmb_median median = vmb_median_of(&samples);
        assert_int_equal(2 * median.value, rows[i][0] + 1);
        assert_int_equal(median.low, rows[i][1]);
        assert_int_equal(median.high, rows[i][2]);
        vmb_samples_free(&samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_count_as_omb_does),
        cmocka_unit_test(the_interval_has_the_ranks_of_the_sign_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
