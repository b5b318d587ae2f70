/* --skip against Java's recorded answers: see tests/java/Answers.java. MPWC_JAVA_ANSWERS may name
 * another file of them. */
#include "unit.h"

#include "pattern/local.h"
#include "pattern/parse.h"
#include "words/skip.h"

#include <stdio.h>
#include <stdlib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSkip, mpwc_skip_free)

static MpwcBytes bytes_of(const char *text)
{
    return (MpwcBytes){(const uint8_t *)text, strlen(text)};
}

static MpwcSkip *skip_of(MpwcBytes patterns)
{
    return mpwc_skip_new("p", patterns, every_kernel()[0], NULL, NULL);
}

/* Returns the bad lines. */
static GArray *apply(MpwcSkip *skip, MpwcBytes *text)
{
    GArray *bad_lines = mpwc_bad_lines_new();
    mpwc_skip_apply(skip, text, bad_lines);
    return bad_lines;
}

static bool has_hash(MpwcBytes text, const char *hexadecimal)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.size; i++)
        hash = 31 * hash + text.data[i];
    return hash == strtoul(hexadecimal, NULL, 16);
}

typedef enum {
    AS_JAVA,
    DECLINED, /* the pattern is refused, or a line given up, where Java has an answer */
    WRONG,
} Outcome;

/* Each text for which Java has no answer must be given up. */
static Outcome compare_lines(MpwcSkip *skip, const char *answer, MpwcBytes texts)
{
    g_auto(GStrv) hashes = g_strsplit(answer, " ", 0);
    MpwcLines lines = {.rest = texts};
    MpwcBytes line;
    for (size_t i = 0; mpwc_lines_next(&lines, &line); i++) {
        line.size++;
        g_autoptr(GArray) bad_lines = apply(skip, &line);
        if (bad_lines->len == 0 && (hashes[i][0] == '-' || !has_hash(line, hashes[i])))
            return WRONG;
    }
    return AS_JAVA;
}

static bool is_local(const char *pattern)
{
    g_autoptr(MpwcNode) tree = mpwc_pattern_parse(bytes_of(pattern), NULL);
    return mpwc_pattern_is_local(tree);
}

/* Shows the pattern one token at a time. */
static bool tokens_have_hash(MpwcSkip *skip, MpwcBytes texts, const char *hash)
{
    const MpwcCharSet white_space = mpwc_char_set(MPWC_WHITESPACE);
    g_auto(MpwcBuffer) left = {0};
    for (size_t start = 0, end = 0; end < texts.size; end++) {
        if (!white_space.has[texts.data[end]])
            continue;
        MpwcBytes token = {texts.data + start, end - start};
        g_array_unref(apply(skip, &token));
        mpwc_buffer_append(&left, token.data, token.size);
        mpwc_buffer_append_byte(&left, texts.data[end]);
        start = end + 1;
    }
    return has_hash(mpwc_buffer_bytes(&left), hash);
}

static Outcome compare(const char *answer, const char *pattern, MpwcBytes texts)
{
    g_autoptr(MpwcSkip) skip = skip_of(bytes_of(pattern));
    if (answer[0] == '!')
        return skip == NULL ? AS_JAVA : WRONG;
    if (skip == NULL)
        return DECLINED;
    if (answer[0] != '*' && is_local(pattern) &&
        (answer[0] == '~' || !tokens_have_hash(skip, texts, answer + 1)))
        return WRONG;
    if (answer[0] == '~')
        return compare_lines(skip, answer + 1, texts);
    g_autoptr(GArray) bad_lines = apply(skip, &texts);
    return bad_lines->len > 0 ? DECLINED : has_hash(texts, answer + 1) ? AS_JAVA : WRONG;
}

static MpwcBytes every_character(void)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (gunichar c = 0; c <= 0x10FFFF; c++) {
        if (c != '\r' && c != '\n' && !U_IS_SURROGATE(c))
            g_string_append_unichar(all, c);
    }
    g_string_append_c(all, '\n');
    return padded(all->str, all->len);
}

static void patterns_do_as_in_java_or_are_declined(void)
{
    const char *path = g_getenv("MPWC_JAVA_ANSWERS");
    g_autofree char *content = NULL;
    CU_ASSERT_FATAL(
        g_file_get_contents(path != NULL ? path : "tests/java/answers.txt", &content, NULL, NULL));
    g_auto(MpwcBuffer) texts = {0};
    MpwcBytes characters = every_character();
    size_t outcomes[WRONG + 1] = {0};
    for (char *rest = content, *line; (line = strsep(&rest, "\n")) != NULL && *line != '\0';) {
        if (line[0] == 'T') {
            mpwc_buffer_append(&texts, line + 1, strlen(line + 1));
            mpwc_buffer_append_byte(&texts, '\n');
            continue;
        }
        const char *answer = strsep(&line, "\t");
        bool is_class = answer[0] == '*';
        Outcome outcome = compare(answer, line, is_class ? characters : mpwc_buffer_bytes(&texts));
        if (outcome == WRONG || (is_class && outcome == DECLINED)) {
            outcome = WRONG;
            printf("not as in Java: %c %s\n", answer[0], line);
        }
        outcomes[outcome]++;
    }
    if (path != NULL)
        printf("%zu as in Java, %zu declined\n", outcomes[AS_JAVA], outcomes[DECLINED]);
    CU_ASSERT_EQUAL(outcomes[WRONG], 0);
    /* The generator seeks out the corners that are declined. */
    CU_ASSERT(outcomes[AS_JAVA] > 5 * outcomes[DECLINED]);
}

static void common_patterns_are_local_unless_they_see_past_tokens_or_can_run_away(void)
{
    g_auto(GStrv) local =
        g_strsplit("\\bthe\\b (?i)\\b(a|an|the)\\b \\b\\w{1,2}\\b \\b(\\p{L}+)ing\\b "
                   "\\b\\d+(\\.\\d+)?\\b @\\w+\\b https?://\\S+ \\p{Punct} \\b\\w{20,}\\b "
                   "\\b\\d+(st|nd|rd|th)?\\b",
                   " ", 0);
    g_auto(GStrv) others =
        g_strsplit("^a a$ \\Ga a.b a\\W (?<=a)b (a)\\1 \\d+x a\\w+x \\B\\w+x \\b\\S+x "
                   "\\b\\w+\\d+x (a+)+ (a|aa){50}b (a+|b)c \\b\\d* \\B[\\udc00-\\udfff] "
                   "\\b\\w+\\w{0,500}\\d \\b\\w*\\w?\\w?\\w?\\w?\\d",
                   " ", 0);
    for (char **pattern = local; *pattern != NULL; pattern++)
        CU_ASSERT(is_local(*pattern));
    for (char **pattern = others; *pattern != NULL; pattern++)
        CU_ASSERT(!is_local(*pattern));
}

static void lines_given_up_keep_their_numbers(void)
{
    g_autoptr(MpwcSkip) skip = skip_of(TEXT("x\n\\P{L}*\n(?i)(.)\\1"));
    MpwcBytes text = TEXT("a\rx\n\r\nb1\n\U0001D400\nc");
    g_autoptr(GArray) bad_lines = apply(skip, &text);
    CU_ASSERT(mpwc_bytes_equal(text, TEXT("a\n\n\nb\n\nc\n")));
    CU_ASSERT_EQUAL_FATAL(bad_lines->len, 1);
    CU_ASSERT_EQUAL(g_array_index(bad_lines, MpwcBadLine, 0).line, 4);
    CU_ASSERT(g_str_has_prefix(g_array_index(bad_lines, MpwcBadLine, 0).why, "p: line 2: "));
}

static void bad_bytes_match_as_the_replacement_character(void)
{
    static const char *const cases[][3] = {
        {"\\P{L}", "a\xE9-\xED\xA2\x80!", "a"},
        {"\\p{So}", "caf\xE9 x\xFF", "caf x"},
        {"f\\uFFFD", "f\xE9 f\uFFFD g\xE8", "  g\xE8"},
        {"[^\\x00-\\x7F]", "caf\xE9", "caf"},
        {"[\\x80-\\xFF\\ud800-\\udfff]", "\xE9\u00E9", "\xE9"},
        {"\\bcaf\\b|\\d", "caf\xE9 caf 1\xFF", "\xE9  \xFF"},
        {"x.y", "x\xE2\x82y x\x80y x\xC0\x80y", "  x\xC0\x80y"},
        {"(.)\\1", "x\xE9\xE8y", "xy"},
        {"(?<=x.).", "x\xE9\xE8\xE7", "x\xE9\xE7"},
        {",\n\u00E9", "\xC3,\xA9 \u00E9", "\xC3\xA9 "}, /* a deletion makes no new character */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MpwcSkip) skip = skip_of(bytes_of(cases[i][0]));
        MpwcBytes text = padded(cases[i][1], strlen(cases[i][1]));
        g_autoptr(GArray) bad_lines = apply(skip, &text);
        CU_ASSERT(mpwc_bytes_equal(text, bytes_of(cases[i][2])));
    }
}

static void bad_bytes_that_are_left_are_kept(void)
{
    g_auto(MpwcBuffer) all = {0};
    for (unsigned first = 0x80; first <= 0xFF; first++) {
        for (unsigned second = 0x7F; second <= 0xC0; second++) {
            for (unsigned third = 0x7F; third <= 0xC0; third++)
                mpwc_buffer_append(&all, (const uint8_t[]){first, second, third, ' '}, 4);
        }
    }
    g_autoptr(MpwcSkip) skip = skip_of(TEXT("x.y"));
    MpwcBytes text = mpwc_buffer_bytes(&all);
    g_autoptr(GArray) bad_lines = apply(skip, &text);
    CU_ASSERT(mpwc_bytes_equal(text, mpwc_buffer_bytes(&all)));
}

CU_TestInfo pattern_tests[] = {
    TEST(patterns_do_as_in_java_or_are_declined),
    TEST(common_patterns_are_local_unless_they_see_past_tokens_or_can_run_away),
    TEST(lines_given_up_keep_their_numbers),
    TEST(bad_bytes_match_as_the_replacement_character),
    TEST(bad_bytes_that_are_left_are_kept),
    CU_TEST_INFO_NULL,
};
