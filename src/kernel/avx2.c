/* The kernel for x86-64 with AVX2, BMI2 and AES. */
#include "base/text.h"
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

#define VECTOR_BYTES ((size_t)32)

#include "kernel/body.h"

MPWC_KERNEL(avx2);
