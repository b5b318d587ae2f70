/* Comparing padded words without a branch that depends on them. */
#pragma once

#include "base/bytes.h"

/* A word's first 16 bytes, zero-filled, as a number that sorts as they do. */
__extension__ typedef unsigned __int128 MpwcPrefix;
#define MPWC_PREFIX_MAX (~(MpwcPrefix)0)

MPWC_INLINE MpwcPrefix mpwc_prefix_of(MpwcBytes word)
{
    MpwcLaneHalves halves = (MpwcLaneHalves)(mpwc_lane_load(word.data) & mpwc_lane_mask(word.size));
    return (MpwcPrefix)GUINT64_FROM_BE(halves[0]) << 64 | GUINT64_FROM_BE(halves[1]);
}

MPWC_INLINE bool mpwc_padded_precedes(MpwcBytes a, MpwcBytes b)
{
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return (order < 0) | ((order == 0) & (a.size < b.size));
}
