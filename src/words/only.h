/* --only: a set of n-grams, with a Bloom filter that turns nearly all others away by their hashes.
 *
 * Those that overlap in the list share their bytes, so each takes one word and 16 to 40 bytes. */
#pragma once

#include "base/text.h"

typedef struct MpwcOnly MpwcOnly;

MpwcOnly *mpwc_only_new(void);
void mpwc_only_free(MpwcOnly *only);

/* In both, the n-grams and their hashes are as ngrams.h gives them. */

/* Fails if the set would pass 4 GiB of text. */
MPWC_CHECKED bool mpwc_only_add(MpwcOnly *only, const MpwcBatch *ngrams, const uint32_t *hashes,
                                GError **error);

/* Those that are in the set, with their values. Good as long as their text, and until the next
 * call. */
MpwcBatch mpwc_only_select(MpwcOnly *only, const MpwcBatch *ngrams, const uint32_t *hashes);
