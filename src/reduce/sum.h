/* Adds up the records of one word after another. */
#pragma once

#include "base/record.h"

/* Records in order, on their way from memory or from a merge. */
typedef struct {
    size_t n;
    MpwcRecord records[MPWC_RECORD_BATCH];
    bool same[MPWC_RECORD_BATCH]; /* as the word before; unknown for the first */
} MpwcSorted;

/* A batch ends once its words have this many bytes, since those who take it may copy it whole. */
#define MPWC_SORTED_BYTES (64 * MPWC_KIB)

typedef enum {
    MPWC_TAGS_NONE,   /* counts use all 64 bits */
    MPWC_TAGS_KEEP,   /* more records are to come: pass on each MPWC_DOCUMENT_TAG, once */
    MPWC_TAGS_SETTLE, /* add 1 for each different tag */
} MpwcTagRule;

/* Set `rule`, and zero the rest. */
typedef struct {
    MpwcTagRule rule;
    uint64_t repeated_tags; /* that were dropped */
    MpwcBytes overflowed;   /* a word whose total passed 64 bits, if any */

    MpwcRecord open;      /* the last word, to which the next batch may add */
    MpwcBuffer copies[2]; /* of that word, and of the one that was open before */
    uint64_t first_tag;   /* of the open word, or 0 */
    GHashTable *other_tags;
} MpwcSum;

void mpwc_sum_clear(MpwcSum *sum);

/* Takes a batch, which is empty only at the end. Returns how many totals it completes, which last
 * as long as the batch's words and until the next call. */
size_t mpwc_sum_add(MpwcSum *sum, MpwcSorted *batch, MpwcRecord totals[MPWC_RECORD_BATCH]);
