#include "words/ascii.h"

#define LANE sizeof(MpwcLane)

typedef int8_t SignedLane __attribute__((vector_size(LANE)));

void mpwc_ascii_clear(MpwcAscii *ascii)
{
    mpwc_buffer_clear(&ascii->text);
    mpwc_buffer_clear(&ascii->rough);
}

bool mpwc_ascii_suits(const MpwcWordRules *rules)
{
    const MpwcCharSet whitespace = mpwc_char_set(MPWC_WHITESPACE);
    return rules->unicode && rules->locale == NULL && rules->span != MPWC_SPAN_SENTENCE &&
           memcmp(rules->delimiters.has, whitespace.has, sizeof whitespace.has) == 0;
}

/* Shifted so that one signed comparison does it, which is all that SSE2 has. */
MPWC_INLINE SignedLane is_among(MpwcLane lane, uint8_t first, int8_t n)
{
    return (SignedLane)(lane + (uint8_t)(0x80 - first)) < (int8_t)(INT8_MIN + n);
}

MPWC_INLINE SignedLane is_letter(MpwcLane lane)
{
    return is_among(lane | 0x20, 'a', 26);
}

MPWC_INLINE SignedLane is_digit(MpwcLane lane)
{
    return is_among(lane, '0', 10);
}

/* Splits a lane by UAX #29, which looks at one byte on either side. Returns false if the lane needs
 * ICU: for what is not ASCII, for `_`, which alone is no word, or where ICU's versions differ. */
MPWC_INLINE bool split_lane(const uint8_t *from, uint8_t *to, uint8_t case_bit)
{
    const MpwcLane before = mpwc_lane_load(from - 1), here = mpwc_lane_load(from),
                   after = mpwc_lane_load(from + 1);
    const SignedLane letter = is_letter(here);
    const SignedLane among_letters = is_letter(before) & is_letter(after);
    const SignedLane among_digits = is_digit(before) & is_digit(after);
    const SignedLane joins = (((here == '.') | (here == '\'')) & (among_letters | among_digits)) |
                             (((here == ',') | (here == ';')) & among_digits);
    const MpwcLane kept =
        (MpwcLane)(letter | is_digit(here) | joins | (here == '\n') | (here == '\r'));
    mpwc_lane_store(to, (here & kept) | (' ' & ~kept) | ((MpwcLane)letter & case_bit));
    return !mpwc_lane_any((MpwcLane)(((SignedLane)here < 0) | (here == '_') | (here == '@') |
                                     ((here == ':') & among_letters)));
}

static bool is_gap(uint8_t byte)
{
    return byte == ' ' || byte == '\n';
}

/* Where a rough stretch that goes on at `at` can end: at the first gap from a lane of ASCII on, so
 * text in other scripts is one stretch. */
static size_t end_rough(MpwcBytes text, size_t at)
{
    while (at < text.size && mpwc_lane_any(mpwc_lane_load(text.data + at) & 0x80))
        at += LANE;
    while (at < text.size && !is_gap(text.data[at]))
        at++;
    return MIN(at, text.size);
}

const MpwcSpan *mpwc_ascii_split(MpwcAscii *ascii, MpwcBytes text, bool lowercase)
{
    uint8_t *copy = mpwc_buffer_reserve(&ascii->text, text.size);
    const uint8_t case_bit = lowercase ? 0x20 : 0;
    ascii->rough.size = 0;
    /* The first and the last byte lack a neighbour, so the text starts and ends rough. */
    for (size_t start = 0, at = 1;;) {
        const size_t end = end_rough(text, at);
        const MpwcSpan rough = {(uint32_t)start, (uint32_t)end};
        mpwc_copy_padded(copy + start, text.data + start, end - start);
        mpwc_buffer_append(&ascii->rough, &rough, sizeof rough);
        if (end == text.size)
            return (const MpwcSpan *)(const void *)ascii->rough.data;

        for (at = end; at + LANE < text.size && split_lane(text.data + at, copy + at, case_bit);)
            at += LANE;
        for (start = at; !is_gap(text.data[start]);)
            start--;
        at += LANE;
    }
}
