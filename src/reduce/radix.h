/* Sorts encoded records through an index, from the left, only as far as it is asked to. The reader
 * follows close behind, and so finds the records that were just compared still in cache. */
#pragma once

#include "base/record.h"

typedef struct {
    uint64_t key;   /* the major key or mpwc_radix_key(word, 0); of no use once sorted */
    uint64_t place; /* the record's offset; once sorted, perhaps with MPWC_SAME_WORD */
} MpwcEntry;

/* The record has the same major key and word as the one before it. */
#define MPWC_SAME_WORD ((uint64_t)1 << 63)

#define MPWC_KEY_BYTES 7

/* Seven bytes of the word from `depth`, and how many bytes are left, up to 8. */
MPWC_INLINE uint64_t mpwc_radix_key(MpwcBytes word, size_t depth)
{
    size_t left = MIN(word.size - depth, MPWC_KEY_BYTES + 1);
    return (mpwc_load_prefix(word.data + depth, left) & ~(uint64_t)0xFF) | left;
}

typedef struct MpwcRadix MpwcRadix;

/* Borrows the padded records, the n entries and as many for scratch. */
MpwcRadix *mpwc_radix_new(const uint8_t *records, MpwcEntry *entries, MpwcEntry *scratch, size_t n,
                          bool keys_are_major);
void mpwc_radix_free(MpwcRadix *radix);

/* Returns how many leading entries are in their final place: `wanted` or more, or all. */
size_t mpwc_radix_advance(MpwcRadix *radix, size_t wanted);
