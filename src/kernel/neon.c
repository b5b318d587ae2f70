/* The kernel for 64-bit Arm. AES is optional there, so it hashes as the portable kernel does. */
#include "base/text.h"
#include "kernel/scalar.h"

#include <arm_neon.h>

typedef uint8x16_t Classifier;

MPWC_INLINE Classifier classifier(const MpwcCharSet *set)
{
    return vld1q_u8(set->columns);
}

/* Leaves in each member byte the bit that it has within its group of eight. */
MPWC_INLINE uint8x16_t classify_16(Classifier columns, const uint8_t *text)
{
    const uint8x16_t row_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint8x16_t own_bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bytes = vld1q_u8(text);
    uint8x16_t column = vqtbl1q_u8(columns, vandq_u8(bytes, vdupq_n_u8(15)));
    return vandq_u8(vtstq_u8(column, vqtbl1q_u8(row_bits, vshrq_n_u8(bytes, 4))), own_bit);
}

MPWC_INLINE uint64_t classify(Classifier columns, const uint8_t *text)
{
    uint8x16_t low = vpaddq_u8(classify_16(columns, text), classify_16(columns, text + 16));
    uint8x16_t high = vpaddq_u8(classify_16(columns, text + 32), classify_16(columns, text + 48));
    uint8x16_t sums = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

#define VECTOR_BYTES ((size_t)16)

#include "kernel/body.h"

MPWC_KERNEL(neon);
