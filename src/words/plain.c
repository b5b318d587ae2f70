#include "words/plain.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>

/* What an ASCII character does to word boundaries. Each JOINS_ bit is its kind's, shifted by 2. */
enum {
    LETTER = 1,
    DIGIT = 2,
    JOINS_LETTERS = LETTER << 2,
    JOINS_DIGITS = DIGIT << 2,
    IN_WORDS = 16,
};

static bool is_one_segment(UBreakIterator *breaks, UChar a, UChar b, UChar c)
{
    UErrorCode status = U_ZERO_ERROR;
    const UChar text[] = {a, b, c};
    ubrk_setText(breaks, text, G_N_ELEMENTS(text), &status);
    return ubrk_next(breaks) == G_N_ELEMENTS(text);
}

bool mpwc_is_plain_letter(gunichar letter)
{
    const UChar32 c = (UChar32)letter;
    return c >= 0x80 && c < MPWC_PLAIN_END && u_isalpha(c) && u_getCombiningClass(c) == 0 &&
           u_getIntPropertyValue(c, UCHAR_WORD_BREAK) == U_WB_ALETTER &&
           u_getIntPropertyValue(c, UCHAR_NFC_QUICK_CHECK) == UNORM_YES;
}

void mpwc_plain_learn(MpwcPlain *plain, UBreakIterator *breaks)
{
    for (UChar c = 0; c < 0x80; c++) {
        int role = is_one_segment(breaks, 'a', 'a', c)
                       ? IN_WORDS | LETTER * is_one_segment(breaks, c, '\'', 'a') |
                             DIGIT * is_one_segment(breaks, c, ',', '1')
                       : JOINS_LETTERS * is_one_segment(breaks, 'a', c, 'a') |
                             JOINS_DIGITS * is_one_segment(breaks, '1', c, '1');
        plain->roles[c] = (uint8_t)role;
    }
    memset(plain->roles + 0x80, IN_WORDS | LETTER, 0x80);
    for (gunichar c = 0; c < MPWC_PLAIN_END; c++)
        plain->letters[c] = mpwc_is_plain_letter(c);
}

bool mpwc_is_plain(const MpwcPlain *plain, MpwcBytes token)
{
    for (const uint8_t *at = token.data, *end = at + token.size; at < end; at++) {
        if (*at < 0x80)
            continue;
        if ((*at & 0xE0) != 0xC0 || at + 1 == end || (at[1] & 0xC0) != 0x80 ||
            !plain->letters[(*at & 0x1F) << 6 | (at[1] & 0x3F)])
            return false;
        at++;
    }
    return true;
}

/* Whether a character belongs to a segment that may be a word, by its role and its neighbours'. */
MPWC_INLINE bool is_kept(unsigned before, unsigned here, unsigned after)
{
    return ((here & IN_WORDS) | (here >> 2 & before & after & (LETTER | DIGIT))) != 0;
}

/* A part ends after a character that is in no word, and so has no say in what follows. */
static size_t measure_part(const uint8_t *roles, MpwcBytes text)
{
    for (size_t at = MPWC_PLAIN_BYTES; at < text.size; at++) {
        if (!is_kept(roles[text.data[at - 2]], roles[text.data[at - 1]], roles[text.data[at]]))
            return at;
    }
    return text.size;
}

MpwcBatch mpwc_plain_split(MpwcPlain *plain, MpwcBytes *text, bool *more)
{
    const uint8_t *roles = plain->roles;
    const MpwcBytes token = {text->data, measure_part(roles, *text)};
    *text = mpwc_bytes_after(*text, token.size);
    *more = text->size > 0;
    MpwcExtent *extents = plain->extents;
    uint32_t *edges = plain->edges;
    size_t n = 0;
    unsigned before = 0, here = roles[token.data[0]], inside = 0;
    for (uint32_t at = 0; at < token.size; at++) {
        unsigned after = at + 1 < token.size ? roles[token.data[at + 1]] : 0;
        unsigned kept = is_kept(before, here, after);
        edges[n] = at;
        n += kept ^ inside;
        inside = kept;
        before = here;
        here = after;
    }
    edges[n] = (uint32_t)token.size;

    size_t words = 0;
    for (size_t i = 0; i < (n + 1) / 2; i++) {
        uint32_t at = extents[i].start;
        while (at < extents[i].end && g_ascii_ispunct(token.data[at]))
            at++;
        extents[words] = extents[i];
        words += at < extents[i].end;
    }
    return (MpwcBatch){token.data, extents, NULL, words};
}
