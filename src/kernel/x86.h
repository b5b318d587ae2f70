/* Primitives that the AVX2 and AVX-512 kernels share. */
#pragma once

#include "base/bytes.h"

#include <immintrin.h>

/* By a byte's high half: its bit in MpwcCharSet.columns. */
#define ROW_BITS _mm_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0)

/* Three AES rounds follow the last lane. After only two, keys that differ in four chosen bytes
 * would share 256 slots, whatever the seed. */
MPWC_INLINE uint64_t hash_by_aes(const MpwcLane *key, size_t lanes, const MpwcLane seed[2])
{
    __m128i state = (__m128i)seed[0], round_key = (__m128i)seed[1];
    for (size_t j = 0; j < lanes; j++)
        state = _mm_aesenc_si128(_mm_aesenc_si128(state ^ (__m128i)key[j], round_key), round_key);
    return (uint64_t)_mm_cvtsi128_si64(_mm_aesenc_si128(state, round_key));
}

MPWC_INLINE bool is_zero(MpwcLane lane)
{
    return _mm_testz_si128((__m128i)lane, (__m128i)lane);
}

/* Which halves of two slots' keys equal those of two one-lane keys. */
MPWC_INLINE __m256i match_2(uint8_t *const *slots, const MpwcLane *keys)
{
    return _mm256_cmpeq_epi64(_mm256_loadu2_m128i((const void *)slots[1], (const void *)slots[0]),
                              _mm256_load_si256((const void *)keys));
}

MPWC_INLINE uint8_t match_8(uint8_t *const *slots, const MpwcLane *keys)
{
    __m256i halves = _mm256_packs_epi16(
        _mm256_packs_epi32(match_2(slots, keys), match_2(slots + 2, keys + 2)),
        _mm256_packs_epi32(match_2(slots + 4, keys + 4), match_2(slots + 6, keys + 6)));
    halves = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return (uint8_t)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(halves, _mm256_set1_epi32(-1)));
}

MPWC_INLINE size_t zero_bytes(MpwcLane lane)
{
    return (size_t)__builtin_popcount((unsigned)_mm_movemask_epi8((__m128i)(lane == 0)));
}

typedef uint8_t Column __attribute__((vector_size(32)));

MPWC_INLINE size_t zeros_in_front(const Column *column)
{
    return _tzcnt_u32(~(uint32_t)_mm256_movemask_epi8((__m256i)(*column == 0)));
}

/* GCC takes twice the instructions for this. */
MPWC_INLINE size_t descend(size_t node, uint64_t pivot, const uint64_t *key)
{
    __asm__("cmp %2, %1; adc %0, %0" : "+r"(node) : "r"(pivot), "m"(*key) : "cc");
    return node;
}
