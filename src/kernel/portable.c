/* The kernel for any 64-bit CPU, and the reference for the others. */
#include "base/text.h"
#include "kernel/scalar.h"

typedef const bool *Classifier;

MPWC_INLINE Classifier classifier(const MpwcCharSet *set)
{
    return set->has;
}

MPWC_INLINE uint64_t classify(Classifier has, const uint8_t *text)
{
    uint64_t mask = 0;
#pragma GCC unroll 64
    for (size_t i = 0; i < 64; i++)
        mask |= (uint64_t)has[text[i]] << i;
    return mask;
}

#define VECTOR_BYTES ((size_t)16)

#include "kernel/body.h"

MPWC_KERNEL(portable);
