/* Searches that are mostly too short to be worth a call of memchr(). */
#pragma once

#include "base/bytes.h"

MPWC_INLINE bool mpwc_is_line_end(int c)
{
    return c == '\n' || c == '\r';
}

/* The first of three bytes in padded [at, end), or else `end`. */
MPWC_INLINE const uint8_t *mpwc_find_byte(const uint8_t *at, const uint8_t *end, uint8_t a,
                                          uint8_t b, uint8_t c)
{
    for (; at < end; at += sizeof(MpwcLane)) {
        const MpwcLane lane = mpwc_lane_load(at);
        const MpwcLane hits = (MpwcLane)((lane == a) | (lane == b) | (lane == c));
        if (mpwc_lane_any(hits))
            return MIN(at + mpwc_lane_first(hits), end);
    }
    return end;
}

/* The size of the first line of padded text, without its end. */
MPWC_INLINE size_t mpwc_line_size(MpwcBytes text)
{
    return (size_t)(mpwc_find_byte(text.data, text.data + text.size, '\n', '\r', '\r') - text.data);
}
