#include "words/skip.h"

#include "base/error.h"
#include "base/text.h"
#include "words/dialect.h"
#include "words/utf8.h"

#include <unicode/uregex.h>

/* ICU counts work in ticks of 10,000 steps. A line may take about a second, and 100 steps more for
 * each character. */
#define TICKS_FOR_ANY_LINE 10000
#define CHARACTERS_A_TICK  100
#define STACK_BYTES        (64 * (int32_t)MPWC_MIB)

typedef struct {
    unsigned line;
    URegularExpression *regex; /* NULL for a literal, which memmem finds many times faster */
    MpwcBuffer literal;
} Pattern;

struct MpwcSkip {
    const char *name;
    GArray *patterns;
    MpwcBuffer results[2], units;
};

static void clear_pattern(gpointer data)
{
    Pattern *pattern = data;
    if (pattern->regex != NULL)
        uregex_close(pattern->regex);
    mpwc_buffer_clear(&pattern->literal);
}

static bool compile(MpwcSkip *skip, MpwcBytes source, Pattern *pattern, GError **error)
{
    if (mpwc_dialect_literal(source, &pattern->literal))
        return true;
    g_auto(MpwcBuffer) translated = {0};
    mpwc_dialect_translate(source, &translated);
    skip->units.size = 0;
    mpwc_utf8_widen(mpwc_buffer_bytes(&translated), &skip->units);
    /* Without this flag, ICU's `.` and `$` take VT and FF for line ends, which Java's do not. */
    UErrorCode status = U_ZERO_ERROR;
    pattern->regex = uregex_open(mpwc_units(&skip->units), mpwc_unit_count(&skip->units),
                                 UREGEX_UNIX_LINES, NULL, &status);
    uregex_setStackLimit(pattern->regex, STACK_BYTES, &status);
    return U_SUCCESS(status) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: line %u: '%.*s' is not a regular expression (%s)", skip->name,
                     pattern->line, (int)MIN(source.size, 200), source.data, u_errorName(status));
}

MpwcSkip *mpwc_skip_new(const char *name, MpwcBytes patterns, G_GNUC_UNUSED GPtrArray *notes,
                        GError **error)
{
    MpwcSkip *skip = g_new0(MpwcSkip, 1);
    skip->name = name;
    skip->patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
    g_array_set_clear_func(skip->patterns, clear_pattern);
    MpwcLines lines = {.rest = patterns};
    MpwcBytes source;
    for (unsigned line = 1; mpwc_lines_next(&lines, &source); line++) {
        if (source.size == 0)
            continue;
        Pattern pattern = {.line = line};
        bool compiled = compile(skip, source, &pattern, error);
        g_array_append_val(skip->patterns, pattern);
        if (!compiled) {
            mpwc_skip_free(skip);
            return NULL;
        }
    }
    return skip;
}

void mpwc_skip_free(MpwcSkip *skip)
{
    g_array_unref(skip->patterns);
    mpwc_buffer_clear(&skip->results[0]);
    mpwc_buffer_clear(&skip->results[1]);
    mpwc_buffer_clear(&skip->units);
    g_free(skip);
}

static void delete_literal(const MpwcBuffer *literal, MpwcBytes text, MpwcBuffer *to)
{
    for (const uint8_t *match;
         (match = memmem(text.data, text.size, literal->data, literal->size));) {
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, (size_t)(match - text.data)});
        text = mpwc_bytes_after(text, (size_t)(match - text.data) + literal->size);
    }
    mpwc_buffer_append_padded(to, text);
}

static bool delete_matches(MpwcSkip *skip, const Pattern *pattern, MpwcBytes line, MpwcBuffer *to,
                           GError **error)
{
    skip->units.size = 0;
    mpwc_utf8_widen(line, &skip->units);
    const UChar *units = mpwc_units(&skip->units);
    int32_t n = mpwc_unit_count(&skip->units), kept_from = 0;
    UErrorCode status = U_ZERO_ERROR;
    uregex_setText(pattern->regex, units, n, &status);
    uregex_setTimeLimit(pattern->regex, TICKS_FOR_ANY_LINE + n / CHARACTERS_A_TICK, &status);
    while (uregex_findNext(pattern->regex, &status)) {
        int32_t start = uregex_start(pattern->regex, 0, &status);
        mpwc_utf8_narrow(units + kept_from, (size_t)(start - kept_from), to);
        kept_from = uregex_end(pattern->regex, 0, &status);
    }
    if (kept_from == 0)
        mpwc_buffer_append_padded(to, line);
    else
        mpwc_utf8_narrow(units + kept_from, (size_t)(n - kept_from), to);
    mpwc_buffer_append_byte(to, '\n');
    return U_SUCCESS(status) ||
           mpwc_fail(
               error, MPWC_ERROR_FAILED,
               "%s: line %u: the pattern runs away (%s) on the line that starts '%.*s'; avoid "
               "nested repeats such as (a+)+",
               skip->name, pattern->line, u_errorName(status), (int)MIN(line.size, 40), line.data);
}

void mpwc_skip_apply(MpwcSkip *skip, MpwcBytes *text, GArray *bad_lines)
{
    for (guint i = 0; i < skip->patterns->len && text->size > 0; i++) {
        const Pattern *pattern = &g_array_index(skip->patterns, Pattern, i);
        MpwcBuffer *result = &skip->results[i % 2];
        result->size = 0;
        if (pattern->regex == NULL)
            delete_literal(&pattern->literal, *text, result);
        MpwcLines lines = {.rest = *text};
        MpwcBytes line;
        for (size_t n = 0; pattern->regex != NULL && mpwc_lines_next(&lines, &line); n++) {
            size_t before = result->size;
            g_autoptr(GError) error = NULL;
            if (delete_matches(skip, pattern, line, result, &error))
                continue;
            result->size = before;
            mpwc_buffer_append_byte(result, '\n');
            MpwcBadLine bad = {n, g_strdup(error->message)};
            g_array_append_val(bad_lines, bad);
        }
        *text = mpwc_buffer_bytes(result);
    }
}
