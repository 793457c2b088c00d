#include "unit.h"

#include "base/pair_file.h"
#include "base/text.h"
#include "options/derived.h"

#include <stdio.h>
#include <string.h>

#define PATH "test_pair_file.txt"

static void save(const char *text, size_t length)
{
    FILE *file = fopen(PATH, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(text, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
}

static struct vmb_pair_list pairs_of(const char *text)
{
    struct vmb_derived derived = {0};
    struct vmb_error error = {0};
    save(text, strlen(text));
    if (!vmb_read_derived("indx:" PATH, &derived, &error))
        fail_msg("%s", error.message);
    vmb_pair_list_free(&derived.ascending);
    return derived.entries;
}

static void assert_refused(const char *option, const char *cause)
{
    struct vmb_derived derived = {0};
    struct vmb_error error = {0};
    assert_false(vmb_read_derived(option, &derived, &error));
    assert_int_equal(error.code, VMB_USAGE);
    if (!strstr(error.message, cause))
        fail_msg("'%s' is not in: %s", cause, error.message);
    vmb_derived_free(&derived);
}

TEST(saved_forms_give_the_same_pairs)
{
    static const char *const forms[] = {
        "0,4\n10,2\n",
        "0,4\r\n10,2",
        "0,4\r10,2\r",
        "\357\273\2770,4\n10,2\n",
        "\n  0 , 4  \n\n10\t2\n\n",
        "0;4;\n;;\n10;2;\n",
        "0\302\2404\n10 2 # the last\n",
        "# a comment\nMy layout\ndisplacement,length\n\"0\",\"4\"\n10.0,2.00\n",
        "Length;Displacement\n4;0\n2;10\n",
        "len,disp\n4,0\n2,10\n",
        "blocklens displs\n4 0\n2 10\n",
        "\"Block length (ints)\",\"Start offset\"\n4,0\n2,10\n",
        "n,offset\n4,0\n2,10\n",
        "# count, offset\n4,0\n2,10\n",
        "#Displacement, Block Length\n0,4\n10,2\n",
        "Size and offset of my blocks\ndisp,len\n0,4\n10,2\n",
        "Block lengths\n0,4\n10,2\n",
        "# first try, by hand\n0,4\n10,2\n",
    };
    for (size_t i = 0; i < VMB_LENGTH(forms); i++) {
        struct vmb_pair_list pairs = pairs_of(forms[i]);
        assert_int_equal(pairs.count, 2);
        assert_true(pairs.pair[0].first == 0 && pairs.pair[0].second == 4);
        assert_true(pairs.pair[1].first == 10 && pairs.pair[1].second == 2);
        vmb_pair_list_free(&pairs);
    }
}

TEST(lines_are_numbered_as_an_editor_does)
{
    struct vmb_pair_list pairs = pairs_of("# c\r\n\r\n1,2\r\r3,4\n\n7,6");
    assert_int_equal(pairs.pair[0].line, 3);
    assert_int_equal(pairs.pair[1].line, 5);
    assert_int_equal(pairs.pair[2].line, 7);
    vmb_pair_list_free(&pairs);
}

TEST(there_is_no_entry_limit)
{
    const size_t count = 200000;
    struct vmb_text text = {0};
    for (size_t i = 0; i < count; i++)
        vmb_text_add(&text, "%zu,1\n", 2 * i);
    struct vmb_pair_list pairs = pairs_of(text.chars);
    assert_int_equal(pairs.count, count);
    assert_int_equal(pairs.pair[count - 1].first, 2 * (count - 1));
    vmb_pair_list_free(&pairs);
    vmb_text_free(&text);
}

TEST(a_bad_file_is_refused_with_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "has no entry"},
        {"displacement,length\n", "has no entry"},
        {"O,4\n8,1\n", "'" PATH "', line 1: displacement 'O' is not a whole number"},
        {"about 0,4\n8,1\n", "line 1: found 3 fields"},
        {"0,4\n#REF!,1\n", "line 2: displacement '#REF!'"},
        {"0,4\nx,y\n", "line 2: displacement 'x'"},
        {"0,4\n8,-1\n", "line 2: length '-1'"},
        {"-8,1\n", "line 1: displacement '-8'"},
        {"1.000,4\n", "line 1: displacement '1.000'"},
        {"0,4\n8\n", "line 2: found 1 field;"},
        {"1,000,4\n", "line 1: found 3 fields"},
        {"99999999999999999999,1\n", "line 1: displacement '9999"},
        {"0,2147483648\n", "line 1: length '2147483648' is more than"},
        {"8,4\n20,1\n0,9\n", "line 3: 0,9 overlaps 8,4 of line 1"},
        {"b,a\n4,0\n", "line 1: 'b,a' does not say which column is which"},
        {"len,size\n4,0\n", "line 1: 'len,size' does not say"},
        {"\nhowmany where\n4 0\n", "line 2: 'howmany where' does not say"},
        {"length in ints, then the offset, too\n4,0\n", "line 1: 'length in ints"},
        {"3,0\n", "every length is 0"},
    };
    for (size_t i = 0; i < VMB_LENGTH(cases); i++) {
        save(cases[i][0], strlen(cases[i][0]));
        assert_refused("indx:" PATH, cases[i][1]);
    }
    save("1\0,\0002\0", 6);
    assert_refused("indx:" PATH, "UTF-16");
    assert_refused("indx:no:such", "cannot read 'no:such'");
    assert_refused("indx:.", "cannot read '.'");
}

TEST(a_bad_datatype_is_refused)
{
    assert_refused("vect:4", "'vect:4' is not one of cont, vect:STRIDE:BLOCK");
    assert_refused("cont:4", "is not one of");
    assert_refused("vect:2:4", "would overlap");
    assert_refused("vect:0:0", "'0' is not from 1");
    assert_refused("struct:4G", "'4G' is not from 1");
    assert_refused("struct:many", "'many'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_same_pairs),
        cmocka_unit_test(lines_are_numbered_as_an_editor_does),
        cmocka_unit_test(there_is_no_entry_limit),
        cmocka_unit_test(a_bad_file_is_refused_with_line_and_cause),
        cmocka_unit_test(a_bad_datatype_is_refused),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove(PATH);
    return failures;
}
