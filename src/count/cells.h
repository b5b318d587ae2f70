/* Which of a sketch's cells a word belongs to. It is the same on every rank and in every pass. */
#pragma once

#include "base/text.h"

#define MPWC_CELLS_LIMIT ((size_t)1 << 31)

/* Sets places[i] to the cell of each word, and prefetches that cell from an array that has
 * `cell_bits` for each. Returns a fingerprint: those of any batches that hold the same words, in
 * any order, have the same sum. */
MPWC_INLINE uint64_t mpwc_find_cells(const MpwcBatch *words, const void *array, size_t cells,
                                     size_t cell_bits, uint32_t places[restrict MPWC_BATCH_WORDS])
{
    const uint64_t seed = 0x5CE7C4;
    const MpwcBatch batch = *words;
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < batch.n; i++) {
        const uint64_t hash = mpwc_word_hash(mpwc_batch_word(&batch, i), seed);
        const uint64_t place = (hash >> 32) * cells >> 32;
        __builtin_prefetch((const uint8_t *)array + place * cell_bits / 8);
        places[i] = (uint32_t)place;
        fingerprint += hash;
    }
    return fingerprint;
}
