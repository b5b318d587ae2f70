#include "read_pieces.h"
#include "unit.h"

#include "input/reader.h"
#include "input/seam.h"
#include "plan/glob.h"
#include "plan/selection.h"
#include "records/counts.h"

/* Three pieces must together give the file's text once, cut only between units. */
static void check_cuts(const char *path, const char *text, uint64_t cuts[4], size_t block,
                       bool lines)
{
    const MpwcCharSet spaces = mpwc_char_set(MPWC_WHITESPACE);
    g_auto(MpwcBuffer) read = {0};
    MpwcReadTally tally = {0};
    CU_ASSERT(read_pieces(block, lines ? &mpwc_line_ends : &spaces, path, cuts, 3, &read, &tally));
    CU_ASSERT(read.data != NULL &&
              mpwc_bytes_equal(mpwc_buffer_bytes(&read), padded(text, strlen(text))));
    CU_ASSERT(tally.bytes == cuts[3] && tally.lines == 5);
}

static void pieces_and_blocks_may_end_on_any_byte(void)
{
    const char stored[] = "\xEF\xBB\xBFone  two\r\n\rthree\n\nlonger-word x ";
    const uint64_t size = sizeof stored - 1;
    g_autofree char *path = g_build_filename(scratch_directory(), "text", NULL);
    CU_ASSERT_FATAL(g_file_set_contents(path, stored, -1, NULL));
    for (uint64_t first = 1; first < size; first++) {
        for (uint64_t second = first + 1; second < size; second++) {
            for (size_t block = 1; block < 7; block++)
                check_cuts(path, stored + 3, (uint64_t[]){0, first, second, size}, block,
                           block % 2);
        }
    }
}

static void seams_must_meet(void)
{
    /* Blocks with checksums 1, 2 and 4: ((1 << 1) ^ 2) << 1 ^ 4 is 4. */
    const MpwcSeam sound[] = {
        {.file = 9,
         .first = 700,
         .next = MPWC_SEAM_END,
         .closes = true,
         .head = {2, 0},
         .stored = 4},
        {.file = 9, .first = 0, .next = 700, .tail = {1, 1}},
    };
    for (int harm = 0; harm < 4; harm++) {
        g_auto(MpwcBuffer) seams = {0};
        mpwc_buffer_append(&seams, sound, harm == 1 ? sizeof *sound : sizeof sound);
        MpwcSeam *second = (MpwcSeam *)seams.data;
        second->first += harm == 2;
        second->stored += harm == 3;
        uint64_t file = 0;
        CU_ASSERT(mpwc_seams_check(&seams, &file) ? harm == 0 : harm > 0 && file == 9);
    }
}

static void counts_are_read_from_the_right(void)
{
    MpwcRecord record;
    CU_ASSERT_PTR_NULL(
        mpwc_counts_parse(TEXT("1,000, 2,17"), TEXT(","), (MpwcKeyShape){0}, &record));
    CU_ASSERT(mpwc_bytes_equal(record.word, TEXT("1,000, 2")) && record.count == 17);
    CU_ASSERT_PTR_NOT_NULL(
        mpwc_counts_parse(TEXT("a\tb\t1"), TEXT("\t"), (MpwcKeyShape){0}, &record));
    CU_ASSERT_PTR_NOT_NULL(mpwc_counts_parse(TEXT("17"), TEXT("\t"), (MpwcKeyShape){0}, &record));
}

static void braces_expand(void)
{
    g_autoptr(GPtrArray) patterns = mpwc_glob_alternatives("{a,b{,\\,}}x{y", NULL);
    g_ptr_array_add(patterns, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)patterns->pdata);
    CU_ASSERT_STRING_EQUAL(joined, "ax{y bx{y b\\,x{y");
    CU_ASSERT(mpwc_glob_matches("caf?", "caf\u00E9"));
}

static void paths_are_judged_as_a_walk_would(void)
{
    g_autoptr(GPtrArray) include = mpwc_glob_alternatives("*.txt", NULL);
    g_autoptr(GPtrArray) exclude = mpwc_glob_alternatives("{old,*.bak.txt}", NULL);
    const MpwcSelection selection = {include, exclude, .hidden = false};
    const struct {
        const char *path;
        MpwcVerdict verdict;
    } cases[] = {
        {"a.txt", MPWC_NAME_CHOSEN},
        {"./sub//../a.txt", MPWC_NAME_CHOSEN},
        {"sub.txt/a.log", MPWC_NAME_NOT_INCLUDED},
        {"sub/old/_a.txt", MPWC_NAME_EXCLUDED},
        {"sub/a.bak.txt", MPWC_NAME_EXCLUDED},
        {"/.git/old/a.txt", MPWC_NAME_HIDDEN},
        {".mpwc-123456/a.txt", MPWC_NAME_RESERVED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        CU_ASSERT_EQUAL(mpwc_selection_judge_path(&selection, cases[i].path), cases[i].verdict);
}

CU_TestInfo input_tests[] = {
    TEST(pieces_and_blocks_may_end_on_any_byte), TEST(seams_must_meet),
    TEST(counts_are_read_from_the_right),        TEST(braces_expand),
    TEST(paths_are_judged_as_a_walk_would),      CU_TEST_INFO_NULL,
};
