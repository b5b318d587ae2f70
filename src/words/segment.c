#include "words/segment.h"

#include "base/error.h"
#include "words/utf8.h"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

/* ICU's macros mix signed and unsigned code points. */
#pragma GCC diagnostic ignored "-Wsign-conversion"

#define SOFT_HYPHEN 0x00AD
#define APOSTROPHE  0x2019

/* What an ASCII character does to word boundaries. Each JOINS_ bit is its kind's, shifted by 2. */
enum {
    LETTER = 1,
    DIGIT = 2,
    JOINS_LETTERS = LETTER << 2,
    JOINS_DIGITS = DIGIT << 2,
    IN_WORDS = 16,
};

struct MpwcSegmenter {
    UBreakIterator *breaks;
    const UNormalizer2 *nfc;
    uint8_t roles[256];
    bool plain_letter[0x800]; /* of the characters that take two bytes */
    MpwcBuffer units, composed, visible, text, spans;
};

static bool is_one_segment(UBreakIterator *breaks, UChar a, UChar b, UChar c)
{
    UErrorCode status = U_ZERO_ERROR;
    const UChar text[] = {a, b, c};
    ubrk_setText(breaks, text, G_N_ELEMENTS(text), &status);
    return ubrk_next(breaks) == G_N_ELEMENTS(text);
}

/* ICU's versions differ on `@` and `:`, so the roles are asked of the one at hand. */
static void learn_ascii(MpwcSegmenter *segmenter)
{
    UBreakIterator *breaks = segmenter->breaks;
    for (UChar c = 0; c < 0x80; c++) {
        int role = is_one_segment(breaks, 'a', 'a', c)
                       ? IN_WORDS | LETTER * is_one_segment(breaks, c, '\'', 'a') |
                             DIGIT * is_one_segment(breaks, c, ',', '1')
                       : JOINS_LETTERS * is_one_segment(breaks, 'a', c, 'a') |
                             JOINS_DIGITS * is_one_segment(breaks, '1', c, '1');
        segmenter->roles[c] = (uint8_t)role;
    }
}

/* Most of Latin, Greek, Cyrillic and Arabic behaves just as `a` does, and NFC leaves it alone. */
static void learn_letters(MpwcSegmenter *segmenter)
{
    memset(segmenter->roles + 0x80, IN_WORDS | LETTER, 0x80);
    for (UChar32 c = 0x80; c < (UChar32)G_N_ELEMENTS(segmenter->plain_letter); c++) {
        segmenter->plain_letter[c] = u_isalpha(c) && u_getCombiningClass(c) == 0 &&
                                     u_getIntPropertyValue(c, UCHAR_WORD_BREAK) == U_WB_ALETTER &&
                                     u_getIntPropertyValue(c, UCHAR_NFC_QUICK_CHECK) == UNORM_YES;
    }
}

MpwcSegmenter *mpwc_segmenter_new(GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    MpwcSegmenter *segmenter = g_new0(MpwcSegmenter, 1);
    segmenter->nfc = unorm2_getNFCInstance(&status);
    segmenter->breaks = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    if (U_FAILURE(status)) {
        mpwc_fail(error, MPWC_ERROR_FAILED, "ICU has no word boundaries: %s", u_errorName(status));
        g_free(segmenter);
        return NULL;
    }
    learn_ascii(segmenter);
    learn_letters(segmenter);
    return segmenter;
}

void mpwc_segmenter_free(MpwcSegmenter *segmenter)
{
    ubrk_close(segmenter->breaks);
    mpwc_buffer_clear(&segmenter->units);
    mpwc_buffer_clear(&segmenter->composed);
    mpwc_buffer_clear(&segmenter->visible);
    mpwc_buffer_clear(&segmenter->text);
    mpwc_buffer_clear(&segmenter->spans);
    g_free(segmenter);
}

static MpwcSpan *reserve_spans(MpwcSegmenter *segmenter, size_t n)
{
    return (MpwcSpan *)(void *)mpwc_buffer_reserve(&segmenter->spans, n * sizeof(MpwcSpan));
}

static bool is_plain(const MpwcSegmenter *segmenter, MpwcBytes token)
{
    for (const uint8_t *at = token.data, *end = at + token.size; at < end; at++) {
        if (*at < 0x80)
            continue;
        if ((*at & 0xE0) != 0xC0 || at + 1 == end || (at[1] & 0xC0) != 0x80 ||
            !segmenter->plain_letter[(*at & 0x1F) << 6 | (at[1] & 0x3F)])
            return false;
        at++;
    }
    return true;
}

/* For ASCII and plain letters: many times faster than ICU. */
static MpwcBatch segment_by_table(MpwcSegmenter *segmenter, MpwcBytes token)
{
    MpwcSpan *spans = reserve_spans(segmenter, token.size / 2 + 1);
    uint32_t *edges = &spans->start;
    const uint8_t *roles = segmenter->roles;
    size_t n = 0;
    unsigned before = 0, here = roles[token.data[0]], inside = 0;
    for (uint32_t at = 0; at < token.size; at++) {
        unsigned after = at + 1 < token.size ? roles[token.data[at + 1]] : 0;
        unsigned kept = ((here & IN_WORDS) | (here >> 2 & before & after & (LETTER | DIGIT))) != 0;
        edges[n] = at;
        n += kept ^ inside;
        inside = kept;
        before = here;
        here = after;
    }
    edges[n] = (uint32_t)token.size;

    size_t words = 0;
    for (size_t i = 0; i < (n + 1) / 2; i++) {
        uint32_t at = spans[i].start;
        while (at < spans[i].end && g_ascii_ispunct(token.data[at]))
            at++;
        spans[words] = spans[i];
        words += at < spans[i].end;
    }
    return (MpwcBatch){token.data, spans, NULL, words};
}

/* Returns the token as UTF-16, without soft hyphens, composed. */
static MpwcBuffer *normalise(MpwcSegmenter *segmenter, MpwcBytes token)
{
    MpwcBuffer *units = &segmenter->units, *composed = &segmenter->composed;
    units->size = composed->size = 0;
    mpwc_utf8_widen(token, units);
    UChar *unit = mpwc_units(units);
    int32_t n = 0;
    for (int32_t i = 0, all = mpwc_unit_count(units); i < all; i++) {
        unit[n] = unit[i];
        n += unit[i] != SOFT_HYPHEN;
    }
    units->size = (size_t)n * sizeof(UChar);

    UErrorCode status = U_ZERO_ERROR;
    if (unorm2_spanQuickCheckYes(segmenter->nfc, unit, n, &status) == n)
        return units;
    /* NFC makes a text at most three times as long. */
    int32_t room = (int32_t)MIN(3 * (int64_t)n, INT32_MAX);
    mpwc_buffer_reserve(composed, (size_t)room * sizeof(UChar));
    n = unorm2_normalize(segmenter->nfc, unit, n, mpwc_units(composed), room, &status);
    g_assert(U_SUCCESS(status));
    composed->size = (size_t)n * sizeof(UChar);
    return composed;
}

/* The text as ICU is to see it: with a letter for each byte that was not UTF-8. */
static const UChar *make_visible(MpwcSegmenter *segmenter, const MpwcBuffer *units)
{
    segmenter->visible.size = 0;
    mpwc_buffer_append(&segmenter->visible, units->data, units->size);
    UChar *unit = mpwc_units(&segmenter->visible);
    for (int32_t i = 0, n = mpwc_unit_count(units); i < n; i++) {
        if (U16_IS_LEAD(unit[i]))
            i++;
        else if (U16_IS_TRAIL(unit[i]))
            unit[i] = 'x';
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

MpwcBatch mpwc_segment_by_icu(MpwcSegmenter *segmenter, MpwcBytes token)
{
    MpwcBuffer *normal = normalise(segmenter, token), *text = &segmenter->text;
    UChar *units = mpwc_units(normal);
    const UChar *visible = make_visible(segmenter, normal);
    MpwcSpan *spans = reserve_spans(segmenter, (size_t)mpwc_unit_count(normal));
    UErrorCode status = U_ZERO_ERROR;
    ubrk_setText(segmenter->breaks, visible, mpwc_unit_count(normal), &status);
    g_assert(U_SUCCESS(status));

    size_t words = text->size = 0;
    for (int32_t start = 0, end; (end = ubrk_next(segmenter->breaks)) != UBRK_DONE; start = end) {
        if (!is_word(visible, start, end))
            continue;
        for (int32_t i = start; i < end; i++)
            units[i] = units[i] == APOSTROPHE ? '\'' : units[i];
        spans[words].start = (uint32_t)text->size;
        mpwc_utf8_narrow(units + start, (size_t)(end - start), text);
        spans[words++].end = (uint32_t)text->size;
    }
    return (MpwcBatch){text->data, spans, NULL, words};
}

MpwcBatch mpwc_segment(MpwcSegmenter *segmenter, MpwcBytes token, bool is_ascii)
{
    return is_ascii || is_plain(segmenter, token) ? segment_by_table(segmenter, token)
                                                  : mpwc_segment_by_icu(segmenter, token);
}
