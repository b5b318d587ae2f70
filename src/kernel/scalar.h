/* Primitives in plain C, for kernels whose CPU has nothing better. */
#pragma once

#include "base/bytes.h"

MPWC_INLINE void write_offsets(uint32_t *to, uint64_t mask, uint32_t base)
{
    /* Eight at a time, wanted or not: the loop's end is then easier to predict. */
    for (; mask != 0; to += 8) {
        for (size_t i = 0; i < 8; i++, mask &= mask - 1)
            to[i] = base + (uint32_t)__builtin_ctzll(mask | (uint64_t)1 << 63);
    }
}

MPWC_INLINE uint64_t hash_key(const MpwcLane *key, size_t lanes, const MpwcLane seed[2])
{
    MpwcLaneHalves last = (MpwcLaneHalves)seed[1];
    uint64_t hash = 0;
    for (size_t j = 0; j < lanes; j++) {
        MpwcLaneHalves halves = (MpwcLaneHalves)(key[j] ^ seed[0]);
        hash = mpwc_fold_product(halves[0], halves[1] ^ hash);
    }
    return mpwc_fold_product(hash ^ last[0], last[1] | 1);
}

MPWC_INLINE bool is_zero(MpwcLane lane)
{
    return !mpwc_lane_any(lane);
}

MPWC_INLINE size_t zero_bytes(MpwcLane lane)
{
    MpwcLaneHalves ones = (MpwcLaneHalves)((lane == 0) & 1);
    return (ones[0] + ones[1]) * 0x0101010101010101U >> 56;
}

typedef MpwcLane Column;

MPWC_INLINE size_t zeros_in_front(const Column *column)
{
    return mpwc_lane_any(*column) ? mpwc_lane_first(*column) : sizeof *column;
}

MPWC_INLINE size_t descend(size_t node, uint64_t pivot, const uint64_t *key)
{
    return 2 * node + (pivot < *key);
}
