#include "unit.h"

#include "words/segment.h"
#include "words/utf8.h"
#include "words/words.h"

static char *all_words(MpwcSegmenter *segmenter, const GString *text, bool by_icu)
{
    GString *found = g_string_new(NULL);
    MpwcBytes token = padded(text->str, text->len);
    bool more;
    for (MpwcBatch words = by_icu ? mpwc_segment_by_icu(segmenter, token, &more)
                                  : mpwc_segment(segmenter, token, false, &more);
         ; words = mpwc_segment_more(segmenter, &more)) {
        for (size_t i = 0; i < words.n; i++) {
            MpwcBytes word = mpwc_batch_word(&words, i);
            g_string_append_printf(found, "<%.*s>", (int)word.size, word.data);
        }
        if (!more)
            return g_string_free(found, FALSE);
    }
}

static void the_short_cut_agrees_with_icu(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    MpwcSegmenter *segmenter = mpwc_segmenter_new(&mpwc_line_ends, NULL, NULL);
    for (int i = 0; i < 100000; i++) {
        /* One character of one or two bytes, among those that have a say in boundaries. */
        gunichar own = (gunichar)(i % 2 == 0 ? i / 2 % 0x80 : i / 2 % 0x800);
        g_autoptr(GString) text = g_string_new(NULL);
        size_t longest = i % 4999 == 0 ? 90000 : i % 9 == 0 ? 150 : 7;
        for (size_t n = 1 + below(random, longest); n > 0; n--) {
            size_t pick = below(random, 16);
            g_string_append_unichar(text, pick < 13   ? (gunichar) "aZ19_.,:;'\"@-"[pick]
                                          : own > ' ' ? own
                                                      : 1);
        }
        g_autofree char *fast = all_words(segmenter, text, false);
        g_autofree char *icu = all_words(segmenter, text, true);
        CU_ASSERT_STRING_EQUAL_FATAL(fast, icu);
    }
    mpwc_segmenter_free(segmenter);
}

static MpwcWords *new_words(const MpwcWordRules *rules)
{
    return mpwc_words_new(&(MpwcWordsConfig){.rules = rules, .kernel = *every_kernel()}, NULL);
}

static char *words_in_order(MpwcWords *words, MpwcBytes text)
{
    GString *found = g_string_new(NULL);
    mpwc_words_begin(words, &(MpwcChunk){.text = text}, NULL);
    for (bool done = false; !done;) {
        MpwcBatch batch;
        CU_ASSERT_FATAL(mpwc_words_next(words, &batch, &done, NULL));
        for (size_t i = 0; i < batch.n; i++) {
            MpwcBytes word = mpwc_batch_word(&batch, i);
            g_string_append_printf(found, "<%.*s>", (int)word.size, word.data);
        }
    }
    return g_string_free(found, FALSE);
}

static void check_presplit(bool lowercase)
{
    static const char *const bits[] = {"\u0416", "\u044F", "\u00C9", "a",      "Z",    " ",   " ",
                                       "\n",     "1",      ".",      ",",      "'",    ";",   "-",
                                       ":",      "_",      "\u03A3", "\u2014", "\xD0", "\x96"};
    const size_t plain_bits = 14;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    MpwcWordRules rules = {mpwc_char_set(MPWC_WHITESPACE), .unicode = true, .lowercase = lowercase,
                           .once = MPWC_ONCE_PER_LINE,     .ngram = 1,      .least_ngram = 1};
    /* Another delimiter has each token refined alone. */
    MpwcWordRules singly = rules;
    mpwc_char_set_add(&singly.delimiters, '#');
    MpwcWords *fast = new_words(&rules), *slow = new_words(&singly);
    for (gunichar own = 0x80; own < 0x800; own++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t n = below(random, 400); n > 0; n--) {
            if (below(random, 25) == 0)
                g_string_append_unichar(text, own);
            g_string_append(text, bits[below(random, n % 8 > 0 ? plain_bits : G_N_ELEMENTS(bits))]);
        }
        const MpwcBytes chunk = padded(text->str, text->len);
        g_autofree char *found = words_in_order(fast, chunk),
                        *expected = words_in_order(slow, chunk);
        CU_ASSERT_STRING_EQUAL_FATAL(found, expected);
    }
    mpwc_words_free(fast);
    mpwc_words_free(slow);
}

static void plain_stretches_split_as_their_tokens_do(void)
{
    check_presplit(false);
    check_presplit(true);
}

static MpwcBytes repeated(const char *unit, size_t times)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < times; i++)
        g_string_append(text, unit);
    return padded(text->str, text->len);
}

/* Each has one word. All but the first make a single token when they are repeated. */
static const char *const one_word[] = {"a ", "a,", "\u6211\u3002"};
#define TIMES ((size_t)50000)

static void a_long_line_comes_in_small_batches(void)
{
    MpwcWordRules rules = {mpwc_char_set(MPWC_WHITESPACE), .unicode = true, .ngram = 3,
                           .least_ngram = 3};
    MpwcWords *words = new_words(&rules);
    for (size_t i = 0; i < G_N_ELEMENTS(one_word); i++) {
        mpwc_words_begin(words, &(MpwcChunk){.text = repeated(one_word[i], TIMES)}, NULL);
        size_t ngrams = 0;
        for (bool done = false; !done;) {
            MpwcBatch batch;
            CU_ASSERT_FATAL(mpwc_words_next(words, &batch, &done, NULL));
            CU_ASSERT(batch.n <= MPWC_BATCH_WORDS);
            ngrams += batch.n;
        }
        CU_ASSERT_EQUAL(ngrams, TIMES - 2);
    }
    mpwc_words_free(words);
}

static void refining_leaves_a_chunk_under_way_alone(void)
{
    MpwcWordRules rules = {mpwc_char_set(MPWC_WHITESPACE), .unicode = true, .ngram = 1,
                           .least_ngram = 1};
    MpwcWords *words = new_words(&rules);
    const MpwcRecord tokens[] = {{repeated(one_word[1], TIMES), 2},
                                 {repeated(one_word[2], TIMES), 3}};
    mpwc_words_begin(words, &(MpwcChunk){.text = repeated("word ", TIMES)}, NULL);
    size_t scanned = 0;
    for (bool done = false; !done;) {
        MpwcBatch batch;
        CU_ASSERT_FATAL(mpwc_words_next(words, &batch, &done, NULL));
        mpwc_deferred_begin(mpwc_words_deferred(words), tokens, G_N_ELEMENTS(tokens));
        uint64_t sum = 0;
        for (bool refined = false; !refined;) {
            MpwcRecord records[MPWC_RECORD_BATCH];
            size_t n;
            CU_ASSERT_FATAL(
                mpwc_deferred_next(mpwc_words_deferred(words), records, &n, &refined, NULL));
            for (size_t i = 0; i < n; i++)
                sum += records[i].count;
        }
        CU_ASSERT_EQUAL(sum, 5 * TIMES);
        for (size_t i = 0; i < batch.n; i++)
            scanned += mpwc_bytes_equal(mpwc_batch_word(&batch, i), TEXT("word"));
    }
    CU_ASSERT_EQUAL(scanned, TIMES);
    mpwc_words_free(words);
}

static void repair_follows_hadoop(void)
{
    const struct {
        const char *bytes;
        size_t replacements;
    } measured[] = {{"\x80", 1},
                    {"\xC2", 1},
                    {"\xFF", 1},
                    {"\xC0\x80", 2},
                    {"\xE0\x80\x80", 3},
                    {"\xE2\x82", 1},
                    {"\xED\xA0", 1},
                    {"\xED\xA0\x80", 1},
                    {"\xF0\x90\x80", 1},
                    {"\xF0\x80\x80\x80", 4},
                    {"\xF4\x90\x80\x80", 4},
                    {"\xF5\x80\x80\x80", 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(measured); i++) {
        g_auto(MpwcBuffer) repaired = {0};
        mpwc_utf8_repair(padded(measured[i].bytes, strlen(measured[i].bytes)), &repaired);
        MpwcBytes expected = {TEXT("\uFFFD\uFFFD\uFFFD\uFFFD").data, 3 * measured[i].replacements};
        CU_ASSERT(mpwc_bytes_equal(mpwc_buffer_bytes(&repaired), expected));
    }
}

static void traits_and_widening_hold_at_any_offset(void)
{
    static const char *const bits[] = {"a",      "\u00E9", "\u4E2D",   "\U0001F600", "\U0010FFFF",
                                       "\uD7FF", "\u00A0", "\u0301",   "\x80",       "\xD0",
                                       "\xC1",   "\xE0",   "\xED\xA0", "\xF4\x90",   "\xF0"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 50000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t n = 1 + below(random, 40); n > 0; n--)
            g_string_append(text, bits[below(random, below(random, 12) > 0 ? 1 + (size_t)i % 6
                                                                           : G_N_ELEMENTS(bits))]);
        MpwcBytes word = padded(text->str, text->len);
        uint64_t expected[MPWC_TRAITS] = {
            [MPWC_TRAIT_INVALID] = !g_utf8_validate(text->str, -1, NULL),
            [MPWC_TRAIT_NO_BREAK] = strstr(text->str, "\u00A0") != NULL,
            [MPWC_TRAIT_ACCENT] = strstr(text->str, "\u0301") != NULL,
        };
        for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
            uint64_t found[MPWC_TRAITS] = {0};
            (*kernel)->count_traits(&(MpwcRecord){word, 1}, 1, found);
            CU_ASSERT_EQUAL_FATAL(memcmp(found, expected, sizeof found), 0);
        }

        g_autofree UChar *wide = g_new(UChar, word.size);
        size_t units = 0;
        for (size_t at = 0; at < word.size;) {
            const UChar32 c = mpwc_utf8_next(word, &at);
            U16_APPEND_UNSAFE(wide, units, c);
        }
        g_auto(MpwcBuffer) narrow = {0};
        mpwc_utf8_narrow(wide, units, &narrow);
        CU_ASSERT_FATAL(mpwc_bytes_equal(mpwc_buffer_bytes(&narrow), word));
    }
}

CU_TestInfo words_tests[] = {
    TEST(the_short_cut_agrees_with_icu),
    TEST(a_long_line_comes_in_small_batches),
    TEST(refining_leaves_a_chunk_under_way_alone),
    TEST(repair_follows_hadoop),
    TEST(traits_and_widening_hold_at_any_offset),
    TEST(plain_stretches_split_as_their_tokens_do),
    CU_TEST_INFO_NULL,
};
