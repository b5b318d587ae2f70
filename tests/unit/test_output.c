#include "unit.h"

#include "base/fatal.h"
#include "base/io.h"
#include "base/pages.h"
#include "output/parts.h"
#include "output/staging.h"

#include <sys/wait.h>
#include <unistd.h>

static bool holds(const char *name, const char *expected)
{
    g_autofree char *path = g_build_filename(scratch_directory(), name, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_equal(text, expected);
}

static void parts_are_formatted_and_gaps_made_empty(void)
{
    MpwcPartsConfig config = {
        {scratch_directory(), "out"}, {&mpwc_tsv_rows, ": "}, .first = 1, .end = 8, .step = 3};
    g_autoptr(MpwcParts) parts = mpwc_parts_new(&config);
    const MpwcRecord records[] = {
        {TEXT("a"), 9}, {TEXT("b"), 10}, {TEXT("c"), 100}, {TEXT("d"), UINT64_MAX}};
    g_auto(MpwcBuffer) lines = {0};
    CU_ASSERT_EQUAL(mpwc_rows_write(&config.style, records, 4, 2, &lines), 3);
    CU_ASSERT_EQUAL(mpwc_rows_write(&config.style, records + 3, 1, 0, &lines), 1);
    CU_ASSERT(mpwc_parts_write(parts, 4, mpwc_buffer_bytes(&lines), NULL) &&
              mpwc_parts_finish(parts, NULL));
    CU_ASSERT(holds("part-r-00004", "a: 9\nb: 10\nc: 100\nd: 18446744073709551615\n"));
    CU_ASSERT(holds("part-r-00001", "") && holds("part-r-00007", "") && !holds("part-r-00002", ""));
}

static void a_mapping_that_fails_leaves_nothing(void)
{
    const char *directory = scratch_directory();
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        mpwc_fatal_set_cleanup(mpwc_staging_abandon_now);
        if (mpwc_staging_create(directory, 0700, NULL) != NULL)
            mpwc_pages_reserve(&(MpwcPages){0}, SIZE_MAX / 4);
        _exit(EXIT_SUCCESS);
    }
    int status;
    CU_ASSERT(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == EXIT_FAILURE);
    g_autoptr(GPtrArray) left = mpwc_directory_names(directory);
    CU_ASSERT_EQUAL(left->len, 0);
}

CU_TestInfo output_tests[] = {TEST(a_mapping_that_fails_leaves_nothing),
                              TEST(parts_are_formatted_and_gaps_made_empty), CU_TEST_INFO_NULL};
