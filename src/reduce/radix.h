/* Records in memory, sorted through an index: from the left, and only as far as is asked for. The
 * reader follows close behind, and so finds the records that were just compared still in cache. */
#pragma once

#include "reduce/order.h"

typedef struct {
    uint64_t key;   /* of no use once sorted */
    uint64_t place; /* the record's offset; once sorted, perhaps with MPWC_SAME_WORD */
} MpwcEntry;

/* The record has the same major key and word as the one before it. */
#define MPWC_SAME_WORD ((uint64_t)1 << 63)

/* What sorting needs for each record, at worst: an entry, and one for scratch. */
#define MPWC_RADIX_OVERHEAD (2 * sizeof(MpwcEntry))

typedef struct MpwcRadix MpwcRadix;

/* Borrows the order and the n padded, encoded records, of which there are fewer than 2^32. */
MpwcRadix *mpwc_radix_new(const MpwcOrder *order, MpwcBytes records, size_t n);
void mpwc_radix_free(MpwcRadix *radix);

const MpwcEntry *mpwc_radix_entries(const MpwcRadix *radix);

/* Returns how many leading entries are in their final place: `wanted` or more, or all. They never
 * end between two of the same word. */
size_t mpwc_radix_advance(MpwcRadix *radix, size_t wanted);
