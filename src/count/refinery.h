/* Refines records that have been counted. Where keys have groups, it refines the word alone, and
 * gives each word that comes of it the same group. */
#pragma once

#include "words/words.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    MpwcWords *words; /* borrowed */
    bool grouped;
    bool repairs_groups; /* their bytes that are not UTF-8 become U+FFFD */

    bool busy;                             /* it has more to give */
    MpwcRecord tokens[MPWC_RECORD_BATCH];  /* with groups, a count is 1 + an index into `origins` */
    MpwcRecord origins[MPWC_RECORD_BATCH]; /* each token's group and count */
    MpwcBuffer keys;
} MpwcRefinery;

void mpwc_refinery_clear(MpwcRefinery *refinery);

/* Starts on records, whose keys must last while it is busy. */
void mpwc_refinery_begin(MpwcRefinery *refinery, const MpwcRecord *records, size_t n);

/* Gives the next *n records, perhaps none, good until the next call. */
MPWC_CHECKED bool mpwc_refinery_next(MpwcRefinery *refinery, MpwcRecord records[MPWC_RECORD_BATCH],
                                     size_t *n, GError **error);
