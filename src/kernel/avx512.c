/* The kernel for x86-64 with AVX-512 VBMI2 and VAES: Intel's Ice Lake, AMD's Zen 4, and later. */
#include "kernel/flat.h"
#include "kernel/x86.h"

typedef __m512i Classifier;

MPWC_INLINE __m512i repeat_lane(MpwcLane lane)
{
    return _mm512_broadcast_i32x4((__m128i)lane);
}

MPWC_INLINE Classifier classifier(const MpwcCharSet *set)
{
    return repeat_lane(mpwc_lane_load(set->columns));
}

MPWC_INLINE uint64_t classify(Classifier columns, const uint8_t *text)
{
    __m512i bytes = _mm512_loadu_si512(text);
    __m512i rows = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(ROW_BITS),
                                       _mm512_srli_epi16(bytes, 4) & _mm512_set1_epi8(15));
    return _mm512_test_epi8_mask(_mm512_shuffle_epi8(columns, bytes), rows);
}

MPWC_INLINE void write_16(uint32_t *to, __m128i indexes, __m512i base)
{
    _mm512_storeu_si512(to, _mm512_add_epi32(_mm512_cvtepu8_epi32(indexes), base));
}

MPWC_INLINE void write_offsets(uint32_t *to, uint64_t mask, uint32_t base)
{
    const __m512i every_index = _mm512_setr_epi64(
        0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x1716151413121110, 0x1F1E1D1C1B1A1918,
        0x2726252423222120, 0x2F2E2D2C2B2A2928, 0x3736353433323130, 0x3F3E3D3C3B3A3938);
    __m512i indexes = _mm512_mask_compress_epi8(every_index, mask, every_index);
    __m512i offset = _mm512_set1_epi32((int)base);
    write_16(to, _mm512_castsi512_si128(indexes), offset);
    write_16(to + 16, _mm512_extracti32x4_epi32(indexes, 1), offset);
    if (G_UNLIKELY(__builtin_popcountll(mask) > 32)) {
        write_16(to + 32, _mm512_extracti32x4_epi32(indexes, 2), offset);
        write_16(to + 48, _mm512_extracti32x4_epi32(indexes, 3), offset);
    }
}

MPWC_INLINE uint64_t hash_key(const MpwcLane *key, size_t lanes, const MpwcLane seed[2])
{
    return hash_by_aes(key, lanes, seed);
}

/* Makes and stores the keys of four words, and returns hash_key() of each in its lane. Byte 0 of
 * 64-bit element `first` + i of `sizes` is the size of word i. */
MPWC_INLINE __m512i hash_4(const uint8_t *text, const MpwcExtent *extents, __m512i sizes, int first,
                           const __m512i seed[2], MpwcLane *keys)
{
    __m512i words = _mm512_castsi128_si512((__m128i)mpwc_lane_load(text + extents[0].start));
    words = _mm512_inserti32x4(words, (__m128i)mpwc_lane_load(text + extents[1].start), 1);
    words = _mm512_inserti32x4(words, (__m128i)mpwc_lane_load(text + extents[2].start), 2);
    words = _mm512_inserti32x4(words, (__m128i)mpwc_lane_load(text + extents[3].start), 3);

    const long long step = 0x0808080808080808, a = first * step, b = a + step, c = b + step,
                    d = c + step;
    __m512i size = _mm512_permutexvar_epi8(_mm512_setr_epi64(a, a, b, b, c, c, d, d), sizes);
    /* Compared as signed, a size of -1 keeps only byte 1, as too_long_mask does. */
    __m512i place =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    __mmask64 keep = _mm512_cmplt_epi8_mask(place, size);
    __m512i too_long =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    __m512i key = _mm512_mask_mov_epi8(_mm512_min_epu8(size & _mm512_set1_epi8(-128), too_long),
                                       keep, words ^ _mm512_set1_epi8('\n'));
    _mm512_store_si512(keys, key);

    __m512i state = _mm512_aesenc_epi128(key ^ seed[0], seed[1]);
    return _mm512_aesenc_epi128(_mm512_aesenc_epi128(state, seed[1]), seed[1]);
}

MPWC_INLINE void locate_8(const MpwcFlat *table, const uint8_t *text, const MpwcExtent *extents,
                          MpwcLane *keys, uint8_t **homes)
{
    const __m512i seed[2] = {repeat_lane(table->seed[0]), repeat_lane(table->seed[1])};
    const __m512i slots = _mm512_set1_epi64((intptr_t)table->slots);
    const __m512i mask = _mm512_set1_epi64(((long long)table->capacity - 1) * 32);
    __m512i edges = _mm512_loadu_si512(extents);
    __m512i sizes = _mm512_sub_epi32(_mm512_srli_epi64(edges, 32), edges);
    sizes = _mm512_mask_mov_epi32(sizes, _mm512_cmpgt_epu32_mask(sizes, _mm512_set1_epi32(16)),
                                  _mm512_set1_epi32(-1));
    __m512i hashes = _mm512_permutex2var_epi64(hash_4(text, extents, sizes, 0, seed, keys),
                                               _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14),
                                               hash_4(text, extents + 4, sizes, 4, seed, keys + 4));
    _mm512_store_si512(homes, _mm512_add_epi64(slots, hashes & mask));
}
#define NARROW_BY_8

#define VECTOR_BYTES ((size_t)64)

#include "kernel/body.h"

MPWC_KERNEL(avx512);
