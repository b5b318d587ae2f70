#include "words/normal.h"

#include "base/error.h"
#include "words/utf8.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>

/* ICU's macros mix signed and unsigned code points. */
#pragma GCC diagnostic ignored "-Wsign-conversion"

#define ZWSP         0x200B
#define ZWNJ         0x200C
#define ZWJ          0x200D
#define VIRAMA_CLASS 9

/* ICU orders marks by insertion, in quadratic time, so longer runs are sorted for it. */
#define SHORT_RUN_UNITS 32

enum {
    KNOWN = 1,
    SPACE = 2,
    INVISIBLE = 4,
    MARK = 8,         /* canonical ordering may move it */
    TRANSPARENT = 16, /* letters join across it */
};

struct MpwcNormaliser {
    const UNormalizer2 *nfc;
    MpwcBytes rest;
    UChar32 last;   /* the last character that was kept */
    UChar32 base;   /* the last one that joining does not pass over, as it does over vowel marks */
    UChar32 joiner; /* one that waits for the next character to decide it, or 0 */
    MpwcBuffer kept;
    size_t marks;                   /* where in `kept` the marks since the last starter begin */
    uint8_t traits[UINT16_MAX + 1]; /* asked of ICU when a character is first met */
};

MpwcNormaliser *mpwc_normaliser_new(GError **error)
{
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *nfc = unorm2_getNFCInstance(&status);
    if (U_FAILURE(status)) {
        mpwc_fail(error, MPWC_ERROR_FAILED, "ICU has no NFC: %s", u_errorName(status));
        return NULL;
    }
    MpwcNormaliser *normaliser = g_new0(MpwcNormaliser, 1);
    normaliser->nfc = nfc;
    return normaliser;
}

void mpwc_normaliser_free(MpwcNormaliser *normaliser)
{
    mpwc_buffer_clear(&normaliser->kept);
    g_free(normaliser);
}

void mpwc_normaliser_begin(MpwcNormaliser *normaliser, MpwcBytes token)
{
    normaliser->rest = token;
    normaliser->last = normaliser->base = normaliser->joiner = 0;
}

/* The two Hangul fillers are letters to Unicode, and blanks to a reader. */
static bool is_space(UChar32 c)
{
    return u_isUWhiteSpace(c) || c == ZWSP || c == 0x3164 || c == 0xFFA0;
}

/* Unicode leaves the interlinear annotation controls out of its list. */
static bool is_invisible(UChar32 c)
{
    return u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
           (c >= 0xFFF9 && c <= 0xFFFB);
}

static uint8_t ask_traits(UChar32 c)
{
    bool mark = u_getIntPropertyValue(c, UCHAR_LEAD_CANONICAL_COMBINING_CLASS) != 0;
    bool transparent = u_getIntPropertyValue(c, UCHAR_JOINING_TYPE) == U_JT_TRANSPARENT;
    return (uint8_t)(KNOWN | SPACE * is_space(c) | INVISIBLE * is_invisible(c) | MARK * mark |
                     TRANSPARENT * transparent);
}

MPWC_INLINE unsigned traits_of(MpwcNormaliser *normaliser, UChar32 c)
{
    if (c > UINT16_MAX)
        return ask_traits(c);
    if (G_UNLIKELY(normaliser->traits[c] == 0))
        normaliser->traits[c] = ask_traits(c);
    return normaliser->traits[c];
}

static bool is_mongolian(UChar32 c)
{
    return u_getIntPropertyValue(c, UCHAR_SCRIPT) == USCRIPT_MONGOLIAN;
}

/* A joiner spells a word where it changes how letters join, as in Persian, or how a virama is
 * drawn, as in Malayalam. At the end of a word, a non-joiner changes neither. */
static bool joiner_spells(const MpwcNormaliser *normaliser, UChar32 next)
{
    if (u_getCombiningClass(next) == VIRAMA_CLASS)
        return true;
    int32_t type = u_getIntPropertyValue(normaliser->base, UCHAR_JOINING_TYPE);
    return (type == U_JT_DUAL_JOINING || type == U_JT_LEFT_JOINING ||
            u_getCombiningClass(normaliser->last) == VIRAMA_CLASS) &&
           (normaliser->joiner == ZWJ || u_isalpha(next));
}

MPWC_INLINE void append(MpwcBuffer *to, UChar32 c)
{
    UChar *units = (UChar *)(void *)mpwc_buffer_reserve(to, U16_MAX_LENGTH * sizeof(UChar));
    size_t n = 0;
    U16_APPEND_UNSAFE(units, n, c);
    to->size += n * sizeof(UChar);
}

static gint by_combining_class(gconstpointer a, gconstpointer b)
{
    return u_getCombiningClass(*(const UChar32 *)a) - u_getCombiningClass(*(const UChar32 *)b);
}

/* A few characters, such as U+0F73, stand for two marks of different classes. */
static void decompose(const UNormalizer2 *nfc, UChar32 c, GArray *to)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar parts[4];
    int32_t n = unorm2_getDecomposition(nfc, c, parts, G_N_ELEMENTS(parts), &status);
    g_assert(U_SUCCESS(status));
    if (n < 0)
        g_array_append_val(to, c);
    for (int32_t i = 0; i < n;) {
        U16_NEXT(parts, i, n, c);
        g_array_append_val(to, c);
    }
}

static void sort_marks(MpwcNormaliser *normaliser)
{
    MpwcBuffer *kept = &normaliser->kept;
    const UChar *units = mpwc_units(kept);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(UChar32));
    for (size_t at = normaliser->marks / sizeof(UChar); at < kept->size / sizeof(UChar);) {
        UChar32 c;
        U16_NEXT_UNSAFE(units, at, c);
        decompose(normaliser->nfc, c, marks);
    }
    g_array_sort(marks, by_combining_class); /* a stable merge sort */
    kept->size = normaliser->marks;
    for (guint i = 0; i < marks->len; i++)
        append(kept, g_array_index(marks, UChar32, i));
}

MPWC_INLINE void end_marks(MpwcNormaliser *normaliser)
{
    if (G_UNLIKELY(normaliser->kept.size - normaliser->marks > SHORT_RUN_UNITS * sizeof(UChar)))
        sort_marks(normaliser);
}

MPWC_INLINE void append_starter(MpwcNormaliser *normaliser, UChar32 c)
{
    end_marks(normaliser);
    append(&normaliser->kept, c);
    normaliser->marks = normaliser->kept.size;
}

MPWC_INLINE void end_joiner(MpwcNormaliser *normaliser, UChar32 next)
{
    if (G_UNLIKELY(normaliser->joiner != 0) && joiner_spells(normaliser, next))
        append_starter(normaliser, normaliser->joiner);
    normaliser->joiner = 0;
}

MPWC_INLINE void keep(MpwcNormaliser *normaliser, UChar32 c, unsigned traits)
{
    end_joiner(normaliser, c);
    if (traits & MARK)
        append(&normaliser->kept, c);
    else
        append_starter(normaliser, c);
    normaliser->last = c;
    normaliser->base = traits & TRANSPARENT ? normaliser->base : c;
}

/* Fills `kept` with n units, and on to a place where NFC can start afresh. */
static void sift(MpwcNormaliser *normaliser, size_t n)
{
    const MpwcBytes text = normaliser->rest;
    size_t at = 0;
    for (size_t end = 0; at < text.size; at = end) {
        UChar32 c = mpwc_utf8_next(text, &end);
        unsigned traits = traits_of(normaliser, c);
        if (traits & SPACE) {
            c = '\n';
        } else if ((traits & INVISIBLE) && !(is_mongolian(c) && is_mongolian(normaliser->last))) {
            if (c == ZWNJ || c == ZWJ)
                normaliser->joiner = c;
            continue;
        }
        if (normaliser->kept.size >= n * sizeof(UChar) &&
            unorm2_hasBoundaryBefore(normaliser->nfc, c))
            break;
        keep(normaliser, c, traits);
    }
    if (at == text.size)
        end_joiner(normaliser, '\n');
    end_marks(normaliser);
    normaliser->rest = mpwc_bytes_after(text, at);
}

static void compose(const UNormalizer2 *nfc, const MpwcBuffer *text, MpwcBuffer *to)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t n = mpwc_unit_count(text);
    if (unorm2_spanQuickCheckYes(nfc, mpwc_units(text), n, &status) == n) {
        mpwc_buffer_append(to, text->data, text->size);
        return;
    }
    /* NFC makes a text at most three times as long. */
    int32_t room = (int32_t)MIN(3 * (int64_t)n, INT32_MAX);
    UChar *end = (UChar *)(void *)mpwc_buffer_reserve(to, (size_t)room * sizeof(UChar));
    n = unorm2_normalize(nfc, mpwc_units(text), n, end, room, &status);
    g_assert(U_SUCCESS(status));
    to->size += (size_t)n * sizeof(UChar);
}

bool mpwc_normaliser_read(MpwcNormaliser *normaliser, size_t n, MpwcBuffer *units)
{
    MpwcBuffer *kept = &normaliser->kept;
    kept->size = normaliser->marks = 0;
    sift(normaliser, n);
    compose(normaliser->nfc, kept, units);
    return normaliser->rest.size > 0;
}
