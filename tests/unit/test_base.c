#include "unit.h"

#include "base/message.h"
#include "base/pages.h"
#include "result/layout.h"

static void decode(MpwcBytes *encoded, GArray *records)
{
    for (MpwcRecord record; mpwc_record_next(encoded, &record);)
        records_add(records, record.word, record.count);
}

static void records_decode_whole_or_not_at_all(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) records = records_new();
    records_add(records, TEXT("\0"), 255);
    records_add(records, TEXT("b"), 256);
    records_add(records, random_text(random, 255, "x", 1), 1);
    records_add(records, random_text(random, 256, "x", 1), UINT64_MAX);
    g_auto(MpwcBuffer) encoded = {0};
    mpwc_records_encode(&encoded, (MpwcRecord *)records->data, records->len);
    for (size_t cut = 0; cut <= encoded.size; cut++) {
        g_autoptr(GArray) decoded = records_new();
        MpwcBytes head = padded(encoded.data, cut);
        decode(&head, decoded);
        MpwcBytes tail = mpwc_bytes_after(mpwc_buffer_bytes(&encoded), cut - head.size);
        decode(&tail, decoded);
        CU_ASSERT(records_equal(records, decoded));
    }
}

static void lines_end_at_lf_cr_or_both(void)
{
    MpwcLines lines = {.rest = TEXT("a\r\n\rb\n\nc\rd")};
    g_autoptr(GString) seen = g_string_new(NULL);
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);)
        g_string_append_printf(seen, "<%.*s>", (int)line.size, line.data);
    CU_ASSERT_STRING_EQUAL(seen->str, "<a><><b><><c><d>");
}

static void escaping_leaves_only_text(void)
{
    const char text[] = "caf\xC3\xA9\n\0\x1B\xC2\x9B\xE9";
    g_autofree char *safe = mpwc_escape(text, sizeof text - 1);
    CU_ASSERT_STRING_EQUAL(safe, "caf\xC3\xA9\\x0a\\x00\\x1b\\xc2\\x9b\\xe9");
}

static void pages_keep_their_content_as_they_grow(void)
{
    MpwcPages pages = {0};
    mpwc_pages_reserve(&pages, 10);
    pages.data[9] = 7;
    mpwc_pages_reserve(&pages, 5 * MPWC_MIB);
    CU_ASSERT(pages.data[9] == 7 && pages.data[5 * MPWC_MIB - 1] == 0);
    CU_ASSERT_EQUAL((uintptr_t)pages.data % MPWC_HUGE_PAGE, 0);
    mpwc_pages_clear(&pages);
}

static void result_files_are_known_by_name(void)
{
    CU_ASSERT(mpwc_is_part_name("part-r-00000") && mpwc_is_part_name("part-00012.bz2"));
    CU_ASSERT(!mpwc_is_part_name("part-1") && !mpwc_is_part_name("part-r-00000.txt"));
    CU_ASSERT(mpwc_is_marker_name("._SUCCESS.crc") && mpwc_is_marker_name(".part-r-00001.crc"));
    CU_ASSERT(!mpwc_is_marker_name(".crc") && !mpwc_is_marker_name(".notes.crc"));
}

CU_TestInfo base_tests[] = {
    TEST(records_decode_whole_or_not_at_all), TEST(lines_end_at_lf_cr_or_both),
    TEST(escaping_leaves_only_text),          TEST(pages_keep_their_content_as_they_grow),
    TEST(result_files_are_known_by_name),     CU_TEST_INFO_NULL,
};
