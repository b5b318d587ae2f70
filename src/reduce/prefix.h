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

/* 2 * node, plus 1 if the prefix with these halves is below *key. */
MPWC_INLINE size_t mpwc_prefix_descend(size_t node, const uint64_t *high, const uint64_t *low,
                                       const MpwcPrefix *key)
{
#ifdef __x86_64__
    /* GCC takes twice the instructions for this, and more registers. */
    const uint64_t __attribute__((may_alias)) *halves = (const void *)key;
    uint64_t half;
    __asm__("mov %2, %1; cmp %3, %1; mov %4, %1; sbb %5, %1; adc %0, %0"
            : "+r"(node), "=&r"(half)
            : "m"(*low), "m"(halves[0]), "m"(*high), "m"(halves[1])
            : "cc");
    return node;
#else
    return 2 * node + (((MpwcPrefix)*high << 64 | *low) < *key);
#endif
}

MPWC_INLINE bool mpwc_padded_precedes(MpwcBytes a, MpwcBytes b)
{
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return (order < 0) | ((order == 0) & (a.size < b.size));
}
