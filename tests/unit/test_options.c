#include "options/case.h"
#include "options/settings.h"
#include "unit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct parsed {
    struct vmb_command command;
    struct vmb_settings settings;
    struct vmb_error error;
};

/* Words are separated by '|', so that they can hold white space. */
static bool parse(struct parsed *parsed, const char *line)
{
    char copy[1024], *argv[64] = {"program"}, *rest = copy;
    int argc = 1;
    snprintf(copy, sizeof copy, "%s", line);
    while (rest)
        argv[argc++] = strsep(&rest, "|");
    *parsed = (struct parsed){0};
    vmb_command_accept(&parsed->command, vmb_common_options,
                       VMB_HAS_TYPES | VMB_HAS_OPS | VMB_HAS_WINDOW | VMB_HAS_PLAIN_CHECK, NULL,
                       &parsed->settings);
    return vmb_command_parse(&parsed->command, argc, argv, &parsed->error);
}

static void release(struct parsed *parsed)
{
    vmb_settings_free(&parsed->settings);
    vmb_command_free(&parsed->command);
}

static void assert_sizes(const char *line, const char *expected)
{
    struct parsed parsed;
    struct vmb_text text = {0};
    assert_true(parse(&parsed, line));
    struct vmb_size_list sizes = vmb_expand_sizes(&parsed.settings.sizes, 16);
    for (size_t i = 0; i < sizes.count; i++)
        vmb_text_add(&text, "%s%" PRIu64, i ? " " : "", sizes.size[i]);
    assert_string_equal(vmb_text_string(&text), expected);
    vmb_text_free(&text);
    free(sizes.size);
    release(&parsed);
}

static void assert_refused(const char *line, enum vmb_code code, const char *quoted)
{
    struct parsed parsed;
    assert_false(parse(&parsed, line));
    assert_int_equal(parsed.error.code, code);
    assert_non_null(strstr(parsed.error.message, quoted));
    release(&parsed);
}

TEST(size_ranges_follow_omb)
{
    assert_sizes("-c", "1 2 4 8 16");
    assert_sizes("-m|4", "1 2 4");
    assert_sizes("-m|3:13", "3 6 12");
    assert_sizes("-m|0:2", "1 2");
    assert_sizes("-m|8:", "8 16");
    assert_sizes("-m|64:", "64");
    assert_sizes("-m|:2", "1 2");
    assert_sizes("-m|2^4:1k:8", "16 128 1024");
    assert_sizes("-m|4, 68 ,1k", "4 68 1024");
    assert_sizes("-m|4E:7E", "4611686018427387904");
}

TEST(counts_can_depend_on_the_size)
{
    struct parsed parsed;
    assert_true(parse(&parsed, "-i|1k:50:5|-x|8:3,64:2,128:0"));
    assert_int_equal(vmb_count_for_size(&parsed.settings.iterations, 1024), 50);
    assert_int_equal(vmb_count_for_size(&parsed.settings.iterations, 1025), 5);
    assert_int_equal(vmb_count_for_size(&parsed.settings.warmup, 8), 3);
    assert_int_equal(vmb_count_for_size(&parsed.settings.warmup, 9), 2);
    assert_int_equal(vmb_count_for_size(&parsed.settings.warmup, 4096), 0);
    release(&parsed);
}

TEST(omb_abbreviations_beat_newer_options)
{
    struct parsed parsed;
    assert_true(parse(&parsed, "--se|-T|INT|--ty=all|-cz50,95"));
    assert_true(parsed.settings.session);
    assert_true(parsed.settings.check.enabled);
    assert_int_equal(parsed.settings.types.count, 4);
    assert_int_equal(parsed.settings.types.type[0]->id, VMB_TYPE_INT);
    assert_int_equal(parsed.settings.percentiles.percent[1], 95);
    release(&parsed);
}

static bool parse_with_new_option(char *word, struct vmb_settings *settings, bool *is_given)
{
    static const struct vmb_option added[] = {
        {0, "keep-quiet", VMB_NO_ARGUMENT, NULL, NULL, vmb_read_flag, 0, 0, .help = ""}, {0}};
    struct vmb_command command = {0};
    *settings = (struct vmb_settings){0};
    vmb_command_accept(&command, vmb_common_options, 0, NULL, settings);
    vmb_command_accept(&command, added, 0, NULL, is_given);
    const bool parsed =
        vmb_command_parse(&command, 2, (char *[]){"program", word}, &(struct vmb_error){0});
    vmb_settings_free(settings);
    vmb_command_free(&command);
    return parsed;
}

TEST(a_new_option_takes_its_full_name_and_no_abbreviation_from_another)
{
    struct vmb_settings settings;
    bool is_given = false;
    assert_true(parse_with_new_option("--keep", &settings, &is_given));
    assert_true(settings.keep_going && !is_given);
    assert_false(parse_with_new_option("--keep-q", &settings, &is_given));
    assert_true(parse_with_new_option("--keep-quiet", &settings, &is_given));
    assert_true(is_given && !settings.keep_going);
}

TEST(errors_quote_the_word)
{
    assert_refused("-m|8:4", VMB_USAGE, "'8:4'");
    assert_refused("-m|0", VMB_USAGE, "'0'");
    assert_refused("-m|1:8:1", VMB_USAGE, "'1'");
    assert_refused("-m|1,048,576", VMB_USAGE, "'048'");
    assert_refused("-m", VMB_USAGE, "'-m'");
    assert_refused("-i|0", VMB_USAGE, "'0'");
    assert_refused("-x|-1", VMB_USAGE, "'-1'");
    assert_refused("-T|int,quad", VMB_USAGE, "'quad'");
    assert_refused("--op|mean", VMB_USAGE, "'mean'");
    assert_refused("-z101", VMB_USAGE, "'101'");
    assert_refused("-z1,2,3,4,5,6", VMB_USAGE, "'6'");
    assert_refused("--time|1", VMB_USAGE, "'--time'");
    assert_refused("--timeout|nan", VMB_USAGE, "'nan'");
    assert_refused("--wrap=yes", VMB_USAGE, "'--wrap=yes'");
    assert_refused("-u|3", VMB_USAGE, "'-u'");
    assert_refused("-G|png,svg", VMB_USAGE, "'svg'");
}

static void add_spelling(struct vmb_text *line, uint64_t *seed, char letter, const char *name,
                         uint64_t value)
{
    const char *before = draw(seed) & 1 ? " " : "", *after = draw(seed) & 1 ? "\r" : "";
    const int length = (int)(4 + draw_below(seed, strlen(name) - 3));
    const uint64_t form = draw_below(seed, 4);
    if (form < 2)
        vmb_text_add(line, "-%c%s", letter, form ? "|" : "");
    else
        vmb_text_add(line, "--%.*s%s", length, name, form == 2 ? "=" : "|");
    vmb_text_add(line, "%s%" PRIu64 "%s|%s", before, value, after, draw(seed) & 1 ? "D|" : "");
}

TEST(every_spelling_and_order_means_the_same)
{
    const char letters[] = "mixW";
    const char *names[] = {"message-size", "iterations", "warmup", "window-size"};
    uint64_t seed = 3;
    for (int i = 0; i < 3000; i++) {
        uint64_t values[4];
        struct vmb_text line = {0};
        for (uint64_t k = 0, start = draw(&seed) % 4; k < 4; k++) {
            const uint64_t option = (start + k) % 4;
            values[option] = 1 + draw_below(&seed, 1000000);
            add_spelling(&line, &seed, letters[option], names[option], values[option]);
        }
        struct parsed parsed;
        assert_true(parse(&parsed, line.chars));
        assert_int_equal(parsed.settings.sizes.highest, values[0]);
        assert_int_equal(vmb_count_for_size(&parsed.settings.iterations, 1), values[1]);
        assert_int_equal(vmb_count_for_size(&parsed.settings.warmup, 1 << 20), values[2]);
        assert_int_equal(parsed.settings.window_size, values[3]);
        release(&parsed);
        vmb_text_free(&line);
    }
}

TEST(random_text_is_understood_or_refused_with_a_reason)
{
    const char *pieces[] = {"|-m", "|-i", "|-x", "|-T", "|-z", "|--op", "|--", "|", ":", ",",   "^",
                            "0",   "7",   "64",  "k",   "int", "all",   "=",   " ", "-", "\xff"};
    uint64_t seed = 4;
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        struct vmb_text line = {0};
        for (uint64_t left = 1 + draw_below(&seed, 8); left > 0; left--)
            vmb_text_add(&line, "%s", pieces[draw_below(&seed, VMB_LENGTH(pieces))]);
        struct parsed parsed;
        if (parse(&parsed, line.chars)) {
            struct vmb_size_list sizes = vmb_expand_sizes(&parsed.settings.sizes, 16);
            assert_true(sizes.count > 0 && sizes.size[0] > 0);
            assert_true(vmb_count_for_size(&parsed.settings.iterations, sizes.size[0]) > 0);
            free(sizes.size);
            accepted++;
        } else {
            assert_int_equal(parsed.error.code, VMB_USAGE);
            assert_non_null(strchr(parsed.error.message, '\''));
        }
        release(&parsed);
        vmb_text_free(&line);
    }
    assert_in_range(accepted, 1000, 19000);
}

static void assert_words(struct vmb_words words, const char *expected)
{
    struct vmb_text text = {0};
    for (size_t i = 0; i < words.count; i++)
        vmb_text_add_shell_word(&text, words.word[i]);
    assert_string_equal(text.chars, expected);
    vmb_text_free(&text);
    vmb_words_free(&words);
}

TEST(a_repeated_command_is_safe_in_a_shell)
{
    const struct vmb_option_value changes[] = {
        {"seed", "1"}, {"message-size", NULL}, {"unknown", "2"}, {"seed", "3"}, {0}};
    struct parsed parsed;
    assert_true(parse(&parsed, "--output|it's $(x)|-i|3|-i|4|-z9|-m|8|--seed|7"));
    assert_words(vmb_command_arguments(&parsed.command, changes),
                 "-i 4 -z9 --output 'it'\\''s $(x)' --seed 3");
    release(&parsed);
}

TEST(a_case_prints_itself_as_fields_and_as_arguments)
{
    const struct vmb_dimension window = {.field = "window_size",
                                         .option = "window-size",
                                         .is_in_label = true},
                               wraps = {.field = "wraps", .option = "wrap", .is_flag = true},
                               form = {.field = "form",
                                       .keywords = (const char *const[]){"first", "second"}};
    struct vmb_case item = {
        .program = "osu_x", .type = vmb_type(VMB_TYPE_INT), .op = VMB_OP_MAX, .size = 12};
    vmb_case_set(&item, &window, 2);
    vmb_case_set(&item, &wraps, false);
    vmb_case_set(&item, &form, 1);
    vmb_case_set(&item, &window, 5);

    struct vmb_record record = {0};
    struct vmb_text text = {0};
    vmb_case_label(&item, &text);
    vmb_case_record(&item, &record);
    vmb_record_json(&record, &text);
    assert_string_equal(
        text.chars,
        "size 12, MPI_INT, MPI_MAX, window_size 5"
        "{\"benchmark\":\"osu_x\",\"size\":12,\"datatype\":\"MPI_INT\",\"op\":\"MPI_MAX\","
        "\"window_size\":5,\"wraps\":false,\"form\":\"second\"}");

    struct parsed parsed;
    assert_true(parse(&parsed, "-c|--counts|1,3|-T|all|--op|all|--wrap|-W|9|--skip-cases|4"));
    assert_words(vmb_case_arguments(&item, &parsed.command, NULL),
                 "-c -m 12:12 -T MPI_INT --op MPI_MAX -W 5");
    vmb_record_free(&record);
    vmb_text_free(&text);
    release(&parsed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_ranges_follow_omb),
        cmocka_unit_test(counts_can_depend_on_the_size),
        cmocka_unit_test(omb_abbreviations_beat_newer_options),
        cmocka_unit_test(a_new_option_takes_its_full_name_and_no_abbreviation_from_another),
        cmocka_unit_test(errors_quote_the_word),
        cmocka_unit_test(every_spelling_and_order_means_the_same),
        cmocka_unit_test(random_text_is_understood_or_refused_with_a_reason),
        cmocka_unit_test(a_repeated_command_is_safe_in_a_shell),
        cmocka_unit_test(a_case_prints_itself_as_fields_and_as_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
