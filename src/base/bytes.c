#include "base/bytes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define ONES_8  0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF
#define ONES_64 ONES_8, ONES_8, ONES_8, ONES_8, ONES_8, ONES_8, ONES_8, ONES_8

_Static_assert(MPWC_PADDING == 256, "the ramp below is written out for this size");
_Alignas(64) const uint8_t mpwc_mask_ramp[2 * MPWC_PADDING] = {ONES_64, ONES_64, ONES_64, ONES_64};

uint64_t mpwc_bytes_hash(MpwcBytes bytes, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.size, seed);
}

gboolean mpwc_bytes_key_equal(gconstpointer a, gconstpointer b)
{
    return mpwc_bytes_equal(*(const MpwcBytes *)a, *(const MpwcBytes *)b);
}
