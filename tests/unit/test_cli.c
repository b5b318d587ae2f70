#include "unit.h"

#include "base/message.h"
#include "cli/option_table.h"
#include "cli/progress.h"
#include "cli/values.h"

static void sizes(void)
{
    uint64_t size = 0;
    CU_ASSERT(mpwc_parse_size("512M", &size, NULL) && size == 512 * MPWC_MIB);
    CU_ASSERT(mpwc_parse_size("1.5GiB", &size, NULL) && size == 1536 * MPWC_MIB);
    CU_ASSERT(mpwc_parse_size("100", &size, NULL) && size == 100);
    const char *bad[] = {"", "M", "-1G", "4X", "4GG", "1e99", "nan"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        CU_ASSERT(!mpwc_parse_size(bad[i], &size, NULL));
}

static void options_may_stand_anywhere(void)
{
    g_auto(GStrv) words =
        g_strsplit("mpwc -ik20 a --separator -skip -Dmapred.reduce.tasks=3 -- -b out", " ", 0);
    g_autofree char **argv = g_memdup2(words, 10 * sizeof *words);
    g_autoptr(MpwcOptions) options = mpwc_options_parse(9, argv, NULL);
    g_assert(options != NULL);
    CU_ASSERT(options->rules.lowercase && options->top == 20 && options->reducers == 3);
    CU_ASSERT(options->sort == MPWC_SORT_COUNT && options->inputs->len == 2);
    CU_ASSERT_STRING_EQUAL(options->separator, "-skip");
    CU_ASSERT_STRING_EQUAL(options->output, "out");
}

static void no_two_options_share_a_name_or_a_letter(void)
{
    for (size_t i = 0; i < mpwc_option_count; i++) {
        const MpwcOptionSpec *spec = &mpwc_option_table[i];
        for (const MpwcOptionSpec *before = mpwc_option_table; before < spec; before++) {
            CU_ASSERT_STRING_NOT_EQUAL(spec->name, before->name);
            CU_ASSERT(spec->letter == 0 || spec->letter != before->letter);
        }
    }
}

static void amounts_keep_three_digits(void)
{
    g_autofree char *small = mpwc_format_amount(999, "B"),
                    *rounded = mpwc_format_amount(999600, "B");
    g_autofree char *words = mpwc_format_amount(12.44e6, "words");
    CU_ASSERT_STRING_EQUAL(small, "999 B");
    CU_ASSERT_STRING_EQUAL(rounded, "1.00 MB");
    CU_ASSERT_STRING_EQUAL(words, "12.4 M words");
}

CU_TestInfo cli_tests[] = {TEST(sizes), TEST(options_may_stand_anywhere),
                           TEST(no_two_options_share_a_name_or_a_letter),
                           TEST(amounts_keep_three_digits), CU_TEST_INFO_NULL};
