#include "unit.h"

#include "input/counts.h"
#include "input/reader.h"
#include "input/seam.h"
#include "plan/glob.h"
#include "plan/plan.h"

static bool append_chunk(void *self, const MpwcChunk *chunk, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(self, (const char *)chunk->text.data, (gssize)chunk->text.size);
    return true;
}

/* Reads a file as three pieces. Together they must give its text once, cut only between units. */
static void check_cuts(const char *path, const char *text, uint64_t cuts[4], size_t block,
                       bool lines)
{
    g_autoptr(GString) read = g_string_new(NULL);
    MpwcReaderConfig config = {
        .source.file.block_bytes = block,
        .delimiters = mpwc_char_set(MPWC_WHITESPACE),
        .whole_lines = lines,
        .line_counter = every_kernel()[0],
        .chunks = {append_chunk, read},
    };
    MpwcReadTally tally = {0};
    for (size_t i = 0; i < 3; i++) {
        MpwcPiece piece = {path, 0, cuts[3], cuts[i], cuts[i + 1]};
        CU_ASSERT(mpwc_read_piece(&config, piece, &tally, NULL));
        CU_ASSERT(read->len == strlen(text) ||
                  strchr(lines ? "\r\n" : " \r\n", read->str[read->len - 1]) != NULL);
    }
    CU_ASSERT_STRING_EQUAL(read->str, text);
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

static void plans_cover_every_byte_and_level_the_ranks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t ranks = 1; ranks < 70; ranks += 3) {
        g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(MpwcFile));
        uint64_t next[200] = {0}, least = UINT64_MAX, most = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(next); i++) {
            MpwcFile file = {"/nowhere/", "f", (1 + below(random, 100)) * 10 * MPWC_MIB, false};
            g_array_append_val(files, file);
        }
        MpwcListing listing = {.files = files};
        g_autoptr(MpwcPlan) plan = mpwc_plan_new(&listing, &(MpwcPlanConfig){ranks, true, true});
        for (uint32_t rank = 0; rank < ranks; rank++) {
            g_auto(MpwcBuffer) share = {0};
            mpwc_plan_share(plan, rank, &share);
            MpwcBytes rest = mpwc_buffer_bytes(&share);
            uint64_t bytes = 0;
            /* Ranges that tile a file exactly have edges whose squares cancel but for the last. */
            for (MpwcPiece piece; mpwc_share_next(&rest, &piece); bytes += piece.end - piece.begin)
                next[piece.file] += piece.end * piece.end - piece.begin * piece.begin;
            least = MIN(least, bytes);
            most = MAX(most, bytes);
        }
        for (size_t i = 0; i < G_N_ELEMENTS(next); i++)
            CU_ASSERT_EQUAL(next[i], mpwc_listing_file(&listing, i)->size *
                                         mpwc_listing_file(&listing, i)->size);
        CU_ASSERT(most - least < most / 1000);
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
    CU_ASSERT_PTR_NULL(mpwc_counts_parse(TEXT("1,000, 2,17"), TEXT(","), &record));
    CU_ASSERT(mpwc_bytes_equal(record.word, TEXT("1,000, 2")) && record.count == 17);
    CU_ASSERT_PTR_NOT_NULL(mpwc_counts_parse(TEXT("a\tb\t1"), TEXT("\t"), &record));
    CU_ASSERT_PTR_NOT_NULL(mpwc_counts_parse(TEXT("17"), TEXT("\t"), &record));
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
    TEST(pieces_and_blocks_may_end_on_any_byte),
    TEST(plans_cover_every_byte_and_level_the_ranks),
    TEST(seams_must_meet),
    TEST(counts_are_read_from_the_right),
    TEST(braces_expand),
    TEST(paths_are_judged_as_a_walk_would),
    CU_TEST_INFO_NULL,
};
