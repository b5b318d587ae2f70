/* Text that ought to be UTF-8, and may not be. */
#pragma once

#include "base/buffer.h"

#include <unicode/utypes.h>

typedef enum {
    MPWC_TRAIT_INVALID,  /* bytes that are not UTF-8 */
    MPWC_TRAIT_NO_BREAK, /* a no-break space */
    MPWC_TRAIT_ACCENT,   /* a separate combining accent */
    MPWC_TRAIT_NUL,
    MPWC_TRAITS,
} MpwcTrait;

/* Bit t is set if the padded text has trait t. */
unsigned mpwc_utf8_traits_in_full(MpwcBytes text);

MPWC_INLINE unsigned mpwc_utf8_traits(MpwcBytes text)
{
    /* Most words are short, and plain ASCII. */
    const size_t lane = sizeof(MpwcLane);
    MpwcLane odd = {0};
    for (size_t at = 0; at < 4 * lane; at += lane) {
        MpwcLane bytes = mpwc_lane_load(text.data + at);
        odd |= (MpwcLane)((MpwcLane)(bytes - 1) >= 0x7F) &
               mpwc_lane_load(mpwc_mask_ramp + MPWC_PADDING - MIN(text.size, 4 * lane) + at);
    }
    return text.size <= 4 * lane && !mpwc_lane_any(odd) ? 0 : mpwc_utf8_traits_in_full(text);
}

/* Each of these appends to `to`. */

/* Writes U+FFFD for bad sequences by Hadoop's rule, which is neither Unicode's nor GLib's. */
void mpwc_utf8_repair(MpwcBytes text, MpwcBuffer *to);

/* To UTF-16 and back without loss: a byte that is not UTF-8 travels as a lone low surrogate, which
 * ICU leaves alone. */
void mpwc_utf8_widen(MpwcBytes text, MpwcBuffer *to);
void mpwc_utf8_narrow(const UChar *units, size_t n, MpwcBuffer *to);

static inline UChar *mpwc_units(const MpwcBuffer *buffer)
{
    return (UChar *)(void *)buffer->data;
}

static inline int32_t mpwc_unit_count(const MpwcBuffer *buffer)
{
    return (int32_t)(buffer->size / sizeof(UChar));
}
