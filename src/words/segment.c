#include "words/segment.h"

#include "base/error.h"
#include "words/locale.h"
#include "words/normal.h"
#include "words/plain.h"
#include "words/utf8.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>

/* ICU's macros mix signed and unsigned code points. */
#pragma GCC diagnostic ignored "-Wsign-conversion"

#define APOSTROPHE 0x2019

/* ICU's dictionaries take over 30 bytes for each character, so a long token is shown to them in
 * windows. A boundary is taken only with this much text in sight: many times their longest word. */
#define WINDOW_UNITS    8192
#define LOOKAHEAD_UNITS 512

struct MpwcSegmenter {
    const MpwcCharSet *delimiters;
    UBreakIterator *breaks;
    bool has_dictionaries;
    MpwcNormaliser *normaliser;
    MpwcBytes plain_rest; /* of a plain token; empty if the token goes through ICU */
    MpwcBuffer window;    /* UTF-16 that is normalised, and not yet given out */
    MpwcBuffer visible, text, extents;
    MpwcPlain plain;
};

MpwcSegmenter *mpwc_segmenter_new(const MpwcCharSet *delimiters, const char *locale, GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaks = ubrk_open(UBRK_WORD, mpwc_locale(locale).id, NULL, 0, &status);
    if (U_FAILURE(status)) {
        mpwc_fail(error, MPWC_ERROR_FAILED, "ICU has no word boundaries: %s", u_errorName(status));
        return NULL;
    }
    MpwcSegmenter *segmenter = g_new0(MpwcSegmenter, 1);
    segmenter->delimiters = delimiters;
    segmenter->breaks = breaks;
    mpwc_plain_learn(&segmenter->plain, breaks);
    segmenter->normaliser = mpwc_normaliser_new(error);
    if (segmenter->normaliser == NULL)
        g_clear_pointer(&segmenter, mpwc_segmenter_free);
    return segmenter;
}

void mpwc_segmenter_free(MpwcSegmenter *segmenter)
{
    ubrk_close(segmenter->breaks);
    g_clear_pointer(&segmenter->normaliser, mpwc_normaliser_free);
    mpwc_buffer_clear(&segmenter->window);
    mpwc_buffer_clear(&segmenter->visible);
    mpwc_buffer_clear(&segmenter->text);
    mpwc_buffer_clear(&segmenter->extents);
    g_free(segmenter);
}

static void set_text(UBreakIterator *breaks, const UChar *units, int32_t n)
{
    UErrorCode status = U_ZERO_ERROR;
    ubrk_setText(breaks, units, n, &status);
    g_assert(U_SUCCESS(status));
}

/* An iterator loads a dictionary when it first meets its script. Until then it passes over the
 * dictionary's characters that have no script, such as U+30FC, and so a token's words would depend
 * on the tokens before it. */
static void load_dictionaries(UBreakIterator *breaks)
{
    for (int32_t script = 0; script <= u_getIntPropertyMaxValue(UCHAR_SCRIPT); script++) {
        UErrorCode status = U_ZERO_ERROR;
        UChar twice[2 * U16_MAX_LENGTH];
        int32_t n = uscript_getSampleString((UScriptCode)script, twice, U16_MAX_LENGTH, &status);
        g_assert(U_SUCCESS(status));
        memcpy(twice + n, twice, (size_t)n * sizeof(UChar));
        set_text(breaks, twice, 2 * n);
        ubrk_next(breaks);
    }
}

MPWC_INLINE UChar as_written(UChar unit)
{
    return unit == APOSTROPHE ? '\'' : unit;
}

/* The window as ICU is to see it: with a letter for each byte that was not UTF-8, and a line end
 * for each character that would be written as a delimiter. */
static const UChar *make_visible(MpwcSegmenter *segmenter)
{
    segmenter->visible.size = 0;
    mpwc_buffer_append(&segmenter->visible, segmenter->window.data, segmenter->window.size);
    UChar *unit = mpwc_units(&segmenter->visible);
    for (int32_t i = 0, n = mpwc_unit_count(&segmenter->window); i < n; i++) {
        if (U16_IS_LEAD(unit[i]))
            i++;
        else if (U16_IS_TRAIL(unit[i]))
            unit[i] = 'x';
        else if (as_written(unit[i]) < 0x80 && segmenter->delimiters->has[as_written(unit[i])])
            unit[i] = '\n';
    }
    return unit;
}

/* Private-use and unassigned characters may well be letters. */
static bool is_word(const UChar *units, int32_t start, int32_t end)
{
    while (start < end) {
        UChar32 c;
        U16_NEXT(units, start, end, c);
        if (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_CO_MASK | U_GC_CN_MASK))
            return true;
    }
    return false;
}

/* Appends a segment of the window to `text`, and returns its extent there. */
static MpwcExtent write_word(MpwcSegmenter *segmenter, int32_t start, int32_t end)
{
    UChar *units = mpwc_units(&segmenter->window);
    for (int32_t i = start; i < end; i++)
        units[i] = as_written(units[i]);
    size_t before = segmenter->text.size;
    mpwc_utf8_narrow(units + start, (size_t)(end - start), &segmenter->text);
    return (MpwcExtent){(uint32_t)before, (uint32_t)segmenter->text.size};
}

/* Lists the window's words in `extents`, as far as the text that follows cannot change them.
 * Returns how many there are, and sets *settled to where the next window starts. */
static size_t find_words(MpwcSegmenter *segmenter, bool more, MpwcExtent *extents, int32_t *settled)
{
    const int32_t n = mpwc_unit_count(&segmenter->window);
    const UChar *visible = make_visible(segmenter);
    set_text(segmenter->breaks, visible, n);
    size_t words = 0, words_before_gap = 0;
    int32_t start = 0, gap_end = 0;
    for (int32_t end = ubrk_next(segmenter->breaks), next; end != UBRK_DONE; end = next) {
        /* The rules look past one segment, however many marks it has. */
        next = ubrk_next(segmenter->breaks);
        if (more && (end > n - LOOKAHEAD_UNITS || next == n))
            break;
        if (is_word(visible, start, end)) {
            extents[words++] = (MpwcExtent){(uint32_t)start, (uint32_t)end};
        } else {
            gap_end = end;
            words_before_gap = words;
        }
        start = end;
    }
    /* After punctuation a dictionary starts afresh, so a window that starts there loses nothing. */
    bool at_gap = more && gap_end > 0 && n - gap_end <= WINDOW_UNITS;
    *settled = at_gap ? gap_end : start;
    return at_gap ? words_before_gap : words;
}

static MpwcBatch segment_window(MpwcSegmenter *segmenter, bool *more)
{
    MpwcBuffer *window = &segmenter->window;
    /* Doubling keeps the time linear where one word fills the window. */
    *more = mpwc_normaliser_read(segmenter->normaliser,
                                 (size_t)MAX(WINDOW_UNITS, mpwc_unit_count(window)), window);
    MpwcExtent *extents = (MpwcExtent *)(void *)mpwc_buffer_reserve(
        &segmenter->extents, (size_t)mpwc_unit_count(window) * sizeof(MpwcExtent));
    int32_t settled;
    size_t words = find_words(segmenter, *more, extents, &settled);
    segmenter->text.size = 0;
    for (size_t i = 0; i < words; i++)
        extents[i] = write_word(segmenter, (int32_t)extents[i].start, (int32_t)extents[i].end);
    mpwc_buffer_drop(window, (size_t)settled * sizeof(UChar));
    return (MpwcBatch){segmenter->text.data, extents, NULL, words};
}

MpwcBatch mpwc_segment_by_icu(MpwcSegmenter *segmenter, MpwcBytes token, bool *more)
{
    if (!segmenter->has_dictionaries)
        load_dictionaries(segmenter->breaks);
    segmenter->has_dictionaries = true;
    segmenter->plain_rest.size = segmenter->window.size = 0;
    mpwc_normaliser_begin(segmenter->normaliser, token);
    return segment_window(segmenter, more);
}

MpwcBatch mpwc_segment(MpwcSegmenter *segmenter, MpwcBytes token, bool is_ascii, bool *more)
{
    if (!is_ascii && !mpwc_is_plain(&segmenter->plain, token))
        return mpwc_segment_by_icu(segmenter, token, more);
    segmenter->plain_rest = token;
    return mpwc_segment_more(segmenter, more);
}

MpwcBatch mpwc_segment_more(MpwcSegmenter *segmenter, bool *more)
{
    if (segmenter->plain_rest.size == 0)
        return segment_window(segmenter, more);
    return mpwc_plain_split(&segmenter->plain, &segmenter->plain_rest, more);
}
