/* Looking for surprises in words, a vector at a time. The including kernel first defines
 * VECTOR_BYTES. */
#pragma once

#include "kernel/kernel.h"

typedef uint8_t Bytes __attribute__((vector_size(VECTOR_BYTES)));

/* Bytes past the end read as a space. */
MPWC_INLINE Bytes load_at(MpwcBytes text, size_t at)
{
    Bytes bytes, keep;
    memcpy(&bytes, text.data + at, sizeof bytes);
    memcpy(&keep, mpwc_mask_ramp + MPWC_PADDING - MIN(text.size - MIN(at, text.size), VECTOR_BYTES),
           sizeof keep);
    return ((bytes ^ ' ') & keep) ^ ' ';
}

MPWC_INLINE bool any(Bytes bytes)
{
    MpwcLane lanes[VECTOR_BYTES / sizeof(MpwcLane)];
    memcpy(lanes, &bytes, sizeof lanes);
    for (size_t i = 1; i < G_N_ELEMENTS(lanes); i++)
        lanes[0] |= lanes[i];
    return !is_zero(lanes[0]);
}

MPWC_INLINE Bytes is_continuation(Bytes bytes)
{
    return (Bytes)((bytes & 0xC0) == 0x80);
}

/* A step that few words outlast, so that a loop's end is foreseen. */
#define TRAITS_STEP ((size_t)64)

MPWC_INLINE bool is_plain_ascii(MpwcBytes word)
{
    Bytes odd = {0};
    for (;; word = mpwc_bytes_after(word, TRAITS_STEP)) {
        const uint8_t *mask = mpwc_mask_ramp + MPWC_PADDING - MIN(word.size, TRAITS_STEP);
        for (size_t at = 0; at < TRAITS_STEP; at += VECTOR_BYTES) {
            Bytes bytes, keep;
            memcpy(&bytes, word.data + at, sizeof bytes);
            memcpy(&keep, mask + at, sizeof keep);
            odd |= (bytes | (bytes - 1)) & keep;
        }
        if (G_LIKELY(word.size <= TRAITS_STEP))
            break;
    }
    return !any(odd & 0x80);
}

/* Whether it is ASCII and characters of two bytes, whose first rules out any trait: most words in
 * Latin, Greek, Cyrillic, Hebrew and Arabic script. */
MPWC_INLINE bool is_plain_alphabet(MpwcBytes word)
{
    Bytes odd = {(word.data[0] & 0xC0) == 0x80};
    for (size_t from = 0; from < word.size; from += TRAITS_STEP) {
        for (size_t at = from; at < from + TRAITS_STEP; at += VECTOR_BYTES) {
            const Bytes a = load_at(word, MIN(at, word.size)),
                        b = load_at(word, MIN(at + 1, word.size));
            const Bytes leads = (Bytes)((a & 0xC0) == 0xC0);
            odd |= (leads ^ is_continuation(b)) | (Bytes)(a == 0) |
                   (leads & (Bytes)(((Bytes)(a - 0xC3) > 0xDF - 0xC3) | ((a & 0xFE) == 0xCC)));
        }
    }
    return !any(odd);
}

/* Each position is judged as the byte `a`, with `b`, `c` and `d` after it. */
static void count_traits_of(MpwcBytes word, uint64_t words[MPWC_TRAITS])
{
    /* A continuation byte must be one that a lead byte wants. That is checked three bytes on, so
     * the first three are checked here. */
    uint64_t start = mpwc_load_prefix(word.data, MIN(word.size, 3));
    uint8_t first = (uint8_t)(start >> 56), second = (uint8_t)(start >> 48),
            third = (uint8_t)(start >> 40);
    bool bad_start = ((first & 0xC0) == 0x80) | (((second & 0xC0) == 0x80) != (first >= 0xC0)) |
                     (((third & 0xC0) == 0x80) != ((second >= 0xC0) | (first >= 0xE0)));
    Bytes found[MPWC_TRAITS] = {[MPWC_TRAIT_INVALID] = {bad_start}};
    for (size_t at = 0; at < word.size; at += VECTOR_BYTES) {
        Bytes a = load_at(word, at), b = load_at(word, at + 1), c = load_at(word, at + 2),
              d = load_at(word, at + 3);
        Bytes wanted = (Bytes)((c >= 0xC0) | (b >= 0xE0) | (a >= 0xF0));
        found[MPWC_TRAIT_INVALID] |=
            (wanted ^ is_continuation(d)) |
            (Bytes)(((a & 0xFE) == 0xC0) | (a > 0xF4) | ((a == 0xE0) & (b < 0xA0)) |
                    ((a == 0xED) & (b >= 0xA0)) | ((a == 0xF0) & (b < 0x90)) |
                    ((a == 0xF4) & (b >= 0x90)));
        /* U+00A0, U+2007 and U+202F. */
        found[MPWC_TRAIT_NO_BREAK] |=
            (Bytes)(((a == 0xC2) & (b == 0xA0)) |
                    ((a == 0xE2) & (b == 0x80) & ((c == 0x87) | (c == 0xAF))));
        /* U+0085, U+205F, U+1680, U+3000, U+2000 to U+200B but U+2007, U+2028 and U+2029. */
        found[MPWC_TRAIT_SPACE] |=
            (Bytes)(((a == 0xC2) & (b == 0x85)) | ((a == 0xE2) & (b == 0x81) & (c == 0x9F)) |
                    ((c == 0x80) & (((a == 0xE1) & (b == 0x9A)) | ((a == 0xE3) & (b == 0x80)))) |
                    ((a == 0xE2) & (b == 0x80) &
                     ((((c ^ 0x80) <= 0x0B) & (c != 0x87)) | ((c & 0xFE) == 0xA8))));
        /* U+0300 to U+036F. */
        found[MPWC_TRAIT_ACCENT] |=
            (Bytes)((a == 0xCC) | ((a == 0xCD) & (b < 0xB0))) & is_continuation(b);
        found[MPWC_TRAIT_NUL] |= (Bytes)(a == 0);
    }
    if (!any(found[0] | found[1] | found[2] | found[3] | found[4]))
        return;
    for (size_t trait = 0; trait < MPWC_TRAITS; trait++)
        words[trait] += any(found[trait]);
}
_Static_assert(MPWC_TRAITS == 5, "count_traits_of() names each");

static void count_traits(const MpwcRecord *records, size_t n, uint64_t words[MPWC_TRAITS])
{
    for (size_t i = 0; i < n; i++) {
        if (!is_plain_ascii(records[i].word) && !is_plain_alphabet(records[i].word))
            count_traits_of(records[i].word, words);
    }
}
