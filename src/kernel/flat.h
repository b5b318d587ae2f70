/* The layout of a flat table: open addressing with linear probing, words stored in the slots.
 *
 * A slot is a key of `width` bytes and an MpwcCounter. The key is the word XOR LF, zero-filled.
 * No word holds LF, so a key needs no length, and a slot of zeros is free. */
#pragma once

#include "base/text.h"

/* Key widths: with the counter, slots of 32, 64, 128 and 256 bytes. */
#define MPWC_FLAT_CLASSES      4
#define MPWC_FLAT_WIDTH(class) (((size_t)32 << (class)) - sizeof(MpwcCounter))
#define MPWC_FLAT_WIDEST       MPWC_FLAT_WIDTH(MPWC_FLAT_CLASSES - 1)

typedef struct {
    uint64_t count;
    uint64_t document; /* the last one to hold the word; used by MPWC_COUNT_ONCE */
} MpwcCounter;

typedef enum {
    MPWC_COUNT_EACH,     /* each word adds 1; batches need no values */
    MPWC_COUNT_WEIGHTED, /* each word adds its value */
    MPWC_COUNT_ONCE,     /* a word adds 1 for each document, its value; documents do not mingle */
} MpwcCountMode;

typedef struct {
    uint8_t *slots;  /* aligned to a page */
    size_t capacity; /* a power of two */
    size_t used;
    size_t width;
    MpwcCountMode mode;
    MpwcLane seed[2];
    MpwcBytes overflowed; /* a word of the last batch whose count passed 64 bits, if any */
} MpwcFlat;

/* Storage for a batch. */
typedef struct {
    size_t n;
    MpwcExtent extents[MPWC_BATCH_WORDS];
    uint64_t values[MPWC_BATCH_WORDS];
} MpwcWordList;

/* Counts a word if `hit`, without a branch. Returns whether the count overflowed. */
MPWC_INLINE bool mpwc_counter_add(MpwcCounter *counter, MpwcCountMode mode, uint64_t value,
                                  bool hit)
{
    uint64_t all_if_hit = -(uint64_t)hit;
    if (mode == MPWC_COUNT_WEIGHTED)
        return __builtin_add_overflow(counter->count, value & all_if_hit, &counter->count);
    if (mode == MPWC_COUNT_ONCE) {
        uint64_t change = (counter->document ^ value) & all_if_hit;
        counter->document ^= change;
        hit = change != 0;
    }
    counter->count += hit;
    return false;
}
