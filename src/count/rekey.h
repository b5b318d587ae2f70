/* Turns the keys of counted tokens into the keys of their words. Where a key has a group, the token
 * alone is refined, and each word that comes of it gets the same group. */
#pragma once

#include "base/buffer.h"
#include "words/deferred.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    MpwcDeferred *deferred; /* borrowed */
    bool grouped;
    bool repairs_groups; /* their bytes that are not UTF-8 become U+FFFD */

    bool busy;                             /* it has more to give */
    MpwcRecord tokens[MPWC_RECORD_BATCH];  /* with groups, a count is 1 + an index into `origins` */
    MpwcRecord origins[MPWC_RECORD_BATCH]; /* each token's group and count */
    MpwcBuffer keys;
} MpwcRekeyer;

void mpwc_rekeyer_clear(MpwcRekeyer *rekeyer);

/* Starts on records, whose keys must last while it is busy. */
void mpwc_rekeyer_begin(MpwcRekeyer *rekeyer, const MpwcRecord *records, size_t n);

/* Gives the next *n records, perhaps none, good until the next call. */
MPWC_CHECKED bool mpwc_rekeyer_next(MpwcRekeyer *rekeyer, MpwcRecord records[MPWC_RECORD_BATCH],
                                    size_t *n, GError **error);
