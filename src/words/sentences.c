/* ICU takes several nanoseconds a byte, so it is shown an abridged paragraph. By Unicode's rules
 * (UAX #29, SB4 to SB11), a sentence ends only after a terminator or a separator, and whether it
 * does depends on nothing beyond the nearest letter on each side. The rest is left out. */
#include "words/sentences.h"

#include "base/buffer.h"
#include "base/paragraphs.h"
#include "words/locale.h"

#include <unicode/ubrk.h>
#include <unicode/uset.h>

/* Greek adds its question mark, which has two forms. */
#define TERMINATORS u"[[:SB=ATerm:][:SB=STerm:][:SB=Sep:]\\u037E;]"
#define LETTERS     u"[[:SB=Lower:][:SB=Upper:][:SB=OLetter:]]"

/* Less is not left out, so that the cuts take no more memory than the text. */
#define LEAST_CUT sizeof(Cut)

/* Some bytes that were left out. */
typedef struct {
    uint32_t at; /* in the abridged paragraph */
    uint32_t size;
} Cut;

struct MpwcSentences {
    UBreakIterator *breaks;
    USet *terminators, *letters;
    bool abridges;
    UText view; /* of `abridged` */
    MpwcBytes text;
    size_t end;   /* of the paragraph under way */
    size_t found; /* the end of the last sentence */
    MpwcBuffer abridged;
    MpwcBuffer cuts;
    size_t cuts_passed;
    size_t shift; /* from a place in `abridged` that is past those cuts, to that in the text */
};

MpwcSentences *mpwc_sentences_new(const char *locale, GError **error)
{
    const MpwcLocale canonical = mpwc_locale(locale);
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaks = ubrk_open(UBRK_SENTENCE, canonical.id, NULL, 0, &status);
    if (U_FAILURE(status)) {
        mpwc_fail(error, MPWC_ERROR_FAILED, "ICU has no sentence boundaries: %s",
                  u_errorName(status));
        return NULL;
    }
    MpwcSentences *sentences = g_new(MpwcSentences, 1);
    /* A keyword may ask for a list of abbreviations, which are read whole. */
    *sentences = (MpwcSentences){breaks, uset_openPattern(TERMINATORS, -1, &status),
                                 uset_openPattern(LETTERS, -1, &status),
                                 strchr(canonical.id, '@') == NULL, UTEXT_INITIALIZER};
    g_assert(U_SUCCESS(status));
    uset_freeze(sentences->terminators);
    uset_freeze(sentences->letters);
    return sentences;
}

void mpwc_sentences_free(MpwcSentences *sentences)
{
    ubrk_close(sentences->breaks);
    uset_close(sentences->terminators);
    uset_close(sentences->letters);
    utext_close(&sentences->view);
    mpwc_buffer_clear(&sentences->abridged);
    mpwc_buffer_clear(&sentences->cuts);
    g_free(sentences);
}

void mpwc_sentences_begin(MpwcSentences *sentences, MpwcBytes text)
{
    sentences->text = text;
    sentences->found = sentences->end = 0;
}

/* Where the first member of the set starts in [from, to) of the text, or else `to`. */
static size_t find_first(const USet *set, const uint8_t *text, size_t from, size_t to)
{
    return from + (size_t)uset_spanUTF8(set, (const char *)text + from, (int32_t)(to - from),
                                        USET_SPAN_NOT_CONTAINED);
}

/* Where the last one starts, or else `from`. */
static size_t find_last(const USet *set, const uint8_t *text, size_t from, size_t to)
{
    int32_t end = uset_spanBackUTF8(set, (const char *)text + from, (int32_t)(to - from),
                                    USET_SPAN_NOT_CONTAINED);
    if (end > 0)
        U8_BACK_1_UNSAFE(text + from, end);
    return from + (size_t)end;
}

/* The terminators of ASCII, and all that is past it. */
MPWC_INLINE MpwcLane mark_candidates(MpwcLane bytes)
{
    return (MpwcLane)((bytes == '.') | (bytes == '!') | (bytes == '?') | (bytes == ';') |
                      (bytes >= 0x80));
}

static size_t find_terminator(const MpwcSentences *sentences, size_t from, size_t to)
{
    const uint8_t *text = sentences->text.data;
    from += mpwc_lane_find((MpwcBytes){text + from, to - from}, mark_candidates);
    return find_first(sentences->terminators, text, from, to);
}

/* Appends [from, to) of the text, with spaces for line ends. */
static void keep(MpwcSentences *sentences, size_t from, size_t to)
{
    uint8_t *kept = mpwc_buffer_reserve(&sentences->abridged, to - from);
    for (size_t at = from; at < to; at += sizeof(MpwcLane)) {
        const MpwcLane bytes = mpwc_lane_load(sentences->text.data + at);
        const MpwcLane ends = (MpwcLane)((bytes == '\n') | (bytes == '\r'));
        mpwc_lane_store(kept + (at - from), (bytes & ~ends) | (ends & ' '));
    }
    sentences->abridged.size += to - from;
}

/* Keeps each terminator, from the letter before it through the letter after. */
static void abridge(MpwcSentences *sentences, size_t from, size_t end)
{
    const uint8_t *text = sentences->text.data;
    for (size_t at; (at = find_terminator(sentences, from, end)) < end;) {
        const size_t before = find_last(sentences->letters, text, from, at);
        if (before - from >= LEAST_CUT) {
            const Cut cut = {(uint32_t)sentences->abridged.size, (uint32_t)(before - from)};
            mpwc_buffer_append(&sentences->cuts, &cut, sizeof cut);
            from = before;
        }
        size_t after = find_first(sentences->letters, text, at, end);
        if (after < end)
            after += 1 + (size_t)U8_COUNT_TRAIL_BYTES_UNSAFE(text[after]);
        keep(sentences, from, after);
        from = after;
    }
}

static void begin_paragraph(MpwcSentences *sentences)
{
    const MpwcBytes text = sentences->text;
    const size_t start = sentences->end;
    const size_t last = mpwc_find_paragraph_end(MPWC_LINE_HAS_TEXT, text, start);
    sentences->shift = start;
    sentences->end = MIN(last + 1, text.size);
    sentences->abridged.size = sentences->cuts.size = sentences->cuts_passed = 0;
    (sentences->abridges ? abridge : keep)(sentences, start, sentences->end);
    if (sentences->abridged.size == 0)
        return;
    UErrorCode status = U_ZERO_ERROR;
    utext_openUTF8(&sentences->view, (const char *)sentences->abridged.data,
                   (int64_t)sentences->abridged.size, &status);
    ubrk_setUText(sentences->breaks, &sentences->view, &status);
    g_assert(U_SUCCESS(status));
}

size_t mpwc_sentences_next(MpwcSentences *sentences)
{
    if (sentences->found == sentences->end)
        begin_paragraph(sentences);
    const size_t size = sentences->abridged.size;
    const int32_t end = size > 0 ? ubrk_next(sentences->breaks) : UBRK_DONE;
    if (end == UBRK_DONE || (size_t)end == size)
        return sentences->found = sentences->end;
    const Cut *cuts = (const void *)sentences->cuts.data;
    while (sentences->cuts_passed < sentences->cuts.size / sizeof *cuts &&
           cuts[sentences->cuts_passed].at < (uint32_t)end)
        sentences->shift += cuts[sentences->cuts_passed++].size;
    return sentences->found = sentences->shift + (size_t)end;
}
