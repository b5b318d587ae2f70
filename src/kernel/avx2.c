/* The kernel for x86-64 with AVX2, BMI2 and AES. */
#include "kernel/flat.h"
#include "kernel/x86.h"

typedef __m256i Classifier;

MPWC_INLINE Classifier classifier(const MpwcCharSet *set)
{
    return _mm256_broadcastsi128_si256((__m128i)mpwc_lane_load(set->columns));
}

MPWC_INLINE uint64_t classify_32(Classifier columns, const uint8_t *text)
{
    __m256i bytes = _mm256_loadu_si256((const void *)text);
    __m256i rows = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(ROW_BITS),
                                       _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(15));
    __m256i found = _mm256_shuffle_epi8(columns, bytes) & rows;
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256()));
}

MPWC_INLINE uint64_t classify(Classifier columns, const uint8_t *text)
{
    return ~(classify_32(columns, text) | classify_32(columns, text + 32) << 32);
}

/* For each value of a byte, the indexes of its set bits, one a byte, lowest first. */
#define PUSH(list, m, bit) ((uint64_t)(list) << ((m) >> (bit)&1) * 8 | ((m) >> (bit)&1) * (bit))
#define BITS_1(m)                                                                                  \
    PUSH(PUSH(PUSH(PUSH(PUSH(PUSH(PUSH(PUSH(0, m, 7), m, 6), m, 5), m, 4), m, 3), m, 2), m, 1), m, \
         0)
#define BITS_4(m)  BITS_1(m), BITS_1((m) + 1), BITS_1((m) + 2), BITS_1((m) + 3)
#define BITS_16(m) BITS_4(m), BITS_4((m) + 4), BITS_4((m) + 8), BITS_4((m) + 12)
#define BITS_64(m) BITS_16(m), BITS_16((m) + 16), BITS_16((m) + 32), BITS_16((m) + 48)
static const uint64_t set_bits[256] = {BITS_64(0U), BITS_64(64U), BITS_64(128U), BITS_64(192U)};

MPWC_INLINE void write_offsets(uint32_t *to, uint64_t mask, uint32_t base)
{
    __m256i offset = _mm256_set1_epi32((int)base);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++, mask >>= 8) {
        __m256i bits = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&set_bits[mask & 0xFF]));
        _mm256_storeu_si256((void *)to, _mm256_add_epi32(bits, offset));
        to += __builtin_popcountll(mask & 0xFF);
        offset = _mm256_add_epi32(offset, _mm256_set1_epi32(8));
    }
}

MPWC_INLINE __m256i repeat_lane(MpwcLane lane)
{
    return _mm256_broadcastsi128_si256((__m128i)lane);
}

/* Hashes the one-lane keys in a and b, for a0, b0, a1, b1. Without VAES, AES takes one key at a
 * time, so this is UMAC's NH, in which two keys collide for one seed in 2^32, and a last product
 * to spread its bits. */
MPWC_INLINE __m256i hash_4(__m256i a, __m256i b, const MpwcLane seed[2])
{
    a = _mm256_add_epi32(a, repeat_lane(seed[0]));
    b = _mm256_add_epi32(b, repeat_lane(seed[0]));
    __m256i low = _mm256_unpacklo_epi64(a, b), high = _mm256_unpackhi_epi64(a, b);
    __m256i sum = _mm256_add_epi64(_mm256_mul_epu32(low, _mm256_srli_epi64(low, 32)),
                                   _mm256_mul_epu32(high, _mm256_srli_epi64(high, 32)));
    __m256i folded = sum ^ _mm256_srli_epi64(sum, 32);
    return _mm256_srli_epi64(_mm256_mul_epu32(folded, _mm256_set1_epi64x(0x9E3779B1)), 16);
}

MPWC_INLINE uint64_t hash_key(const MpwcLane *key, size_t lanes, const MpwcLane seed[2])
{
    if (lanes > 1)
        return hash_by_aes(key, lanes, seed);
    return (uint64_t)hash_4(repeat_lane(*key), repeat_lane(*key), seed)[0];
}

/* The keys of two words. Each lane of `limits` has its word's two bytes at `at`: see limits_of().
 */
MPWC_INLINE __m256i make_keys(const uint8_t *text, const MpwcExtent *extents, __m256i limits,
                              size_t at)
{
    const MpwcLane places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    limits = _mm256_shuffle_epi8(limits, repeat_lane((MpwcLane){0, 1} + (uint8_t)at));
    __m256i words = _mm256_loadu2_m128i((const void *)(text + extents[1].start),
                                        (const void *)(text + extents[0].start));
    return (words ^ _mm256_set1_epi8('\n')) & _mm256_cmpgt_epi8(limits, repeat_lane(places));
}

/* Two bytes for each of eight words, for make_keys(). The second keeps byte 1 of the key, and the
 * first keeps the others. So a word that is too long keeps only byte 1, as with too_long_mask. */
MPWC_INLINE __m256i limits_of(const MpwcExtent *extents)
{
    __m256 first = _mm256_loadu_ps((const void *)extents),
           second = _mm256_loadu_ps((const void *)(extents + 4));
    __m256i sizes =
        _mm256_sub_epi32((__m256i)_mm256_shuffle_ps(first, second, _MM_SHUFFLE(3, 1, 3, 1)),
                         (__m256i)_mm256_shuffle_ps(first, second, _MM_SHUFFLE(2, 0, 2, 0)));
    sizes = _mm256_permutevar8x32_epi32(sizes, _mm256_setr_epi32(0, 4, 2, 6, 1, 5, 3, 7));
    sizes = _mm256_min_epu32(sizes, _mm256_set1_epi32(17));
    return _mm256_slli_epi32(sizes, 8) |
           _mm256_andnot_si256(_mm256_cmpeq_epi32(sizes, _mm256_set1_epi32(17)), sizes);
}

MPWC_INLINE void locate_8(const MpwcFlat *table, const uint8_t *text, const MpwcExtent *extents,
                          MpwcLane *keys, uint8_t **homes)
{
    const __m256i limits = limits_of(extents);
    for (size_t i = 0; i < 8; i += 4) {
        __m256i first = make_keys(text, extents + i, limits, 4 * i / 2),
                second = make_keys(text, extents + i + 2, limits, 4 * i / 2 + 4);
        _mm256_store_si256((void *)(keys + i), first);
        _mm256_store_si256((void *)(keys + i + 2), second);
        __m256i hashes =
            _mm256_permute4x64_epi64(hash_4(first, second, table->seed), _MM_SHUFFLE(3, 1, 2, 0));
        __m256i offsets = hashes & _mm256_set1_epi64x(((long long)table->capacity - 1) * 32);
        _mm256_store_si256((void *)(homes + i),
                           _mm256_add_epi64(offsets, _mm256_set1_epi64x((intptr_t)table->slots)));
    }
}
#define NARROW_BY_8

#define VECTOR_BYTES ((size_t)32)

#include "kernel/body.h"

MPWC_KERNEL(avx2);
