#include "unit.h"

#include "output/parts.h"

static bool holds(const char *name, const char *expected)
{
    g_autofree char *path = g_build_filename(scratch_directory(), name, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(text, expected);
}

static void parts_are_formatted_and_gaps_made_empty(void)
{
    MpwcPartsConfig config = {{scratch_directory(), "out"}, ": ", .first = 1, .end = 8, .step = 3};
    g_autoptr(MpwcParts) parts = mpwc_parts_new(&config);
    const MpwcRecord records[] = {
        {TEXT("a"), 9}, {TEXT("b"), 10}, {TEXT("c"), 100}, {TEXT("d"), UINT64_MAX}};
    CU_ASSERT(mpwc_parts_write(parts, 4, records, 4, NULL) && mpwc_parts_finish(parts, NULL));
    CU_ASSERT(holds("part-r-00004", "a: 9\nb: 10\nc: 100\nd: 18446744073709551615\n"));
    CU_ASSERT(holds("part-r-00001", "") && holds("part-r-00007", "") && !holds("part-r-00002", ""));
}

CU_TestInfo output_tests[] = {TEST(parts_are_formatted_and_gaps_made_empty), CU_TEST_INFO_NULL};
