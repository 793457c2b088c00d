#include "base/sizes.h"
#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t size_of(const char *text)
{
    struct vmb_error error = {0};
    uint64_t size = 0;
    assert_true(vmb_parse_size(text, &size, &error));
    return size;
}

static void assert_refused(const char *text)
{
    struct vmb_error error = {0};
    uint64_t size = 0;
    char quoted[80];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    assert_false(vmb_parse_size(text, &size, &error));
    assert_int_equal(error.code, VMB_USAGE);
    assert_non_null(strstr(error.message, quoted));
}

TEST(reads_the_documented_forms)
{
    assert_int_equal(size_of("4096"), 4096);
    assert_int_equal(size_of("4k"), 4096);
    assert_int_equal(size_of("256MiB"), 268435456);
    assert_int_equal(size_of("2G"), 2147483648);
    assert_int_equal(size_of("1T"), 1099511627776);
    assert_int_equal(size_of("2^20"), 1048576);
    assert_int_equal(size_of("010"), 10);
    assert_int_equal(size_of("9223372036854775807"), INT64_MAX);
}

TEST(refuses_what_is_no_size)
{
    const char *texts[] = {"",   "12abc", "-1", "1.5M", "0x10", "1e6",  "k",
                           "2^", "2^63",  "8E", "1kk",  "4 4",  "2^3k", "18446744073709551617"};
    for (size_t i = 0; i < VMB_LENGTH(texts); i++)
        assert_refused(texts[i]);
}

TEST(any_number_with_any_unit_is_exact_or_refused)
{
    const char *endings[] = {"", "B", "b", "iB", "IB"};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const uint64_t number = draw(&seed) >> draw_below(&seed, 64);
        const unsigned power = 1 + (unsigned)draw_below(&seed, 4);
        char text[64];
        snprintf(text, sizeof text, "%" PRIu64 "%s%c%s", number, draw(&seed) & 1 ? " " : "",
                 (draw(&seed) & 1 ? "kmgt" : "KMGT")[power - 1], endings[draw_below(&seed, 5)]);
        if (number > (uint64_t)INT64_MAX >> 10 * power)
            assert_refused(text);
        else
            assert_int_equal(size_of(text), number << 10 * power);
    }
}

TEST(junk_after_a_size_is_never_dropped)
{
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%" PRIu64 "%s%c", draw_below(&seed, 1000),
                 draw(&seed) & 1 ? "M" : "", "acdxz.,;:-+/"[draw_below(&seed, 12)]);
        assert_refused(text);
    }
}

TEST(arithmetic_saturates)
{
    assert_int_equal(vmb_size_product(UINT64_C(1) << 40, UINT64_C(1) << 30), UINT64_MAX);
    assert_int_equal(vmb_size_sum(UINT64_MAX - 1, 2), UINT64_MAX);
    assert_int_equal(vmb_size_product(3, 5), 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_documented_forms),
        cmocka_unit_test(refuses_what_is_no_size),
        cmocka_unit_test(any_number_with_any_unit_is_exact_or_refused),
        cmocka_unit_test(junk_after_a_size_is_never_dropped),
        cmocka_unit_test(arithmetic_saturates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
