/* Turns a white-space token into the words that are counted for it. As that depends on nothing
 * but the token, it is done once for each distinct one: see deferred.h and memo.h. */
#pragma once

#include "words/rules.h"

typedef struct MpwcRefiner MpwcRefiner;

MPWC_CHECKED MpwcRefiner *mpwc_refiner_new(const MpwcWordRules *rules, GError **error);
void mpwc_refiner_free(MpwcRefiner *refiner);

/* The padded token's words, stop words too. They last as long as the token, and until the next
 * call. A long token gives them a part at a time, which may be empty: while *more is set, the next
 * part comes from mpwc_refine_more(). */
MpwcBatch mpwc_refine(MpwcRefiner *refiner, MpwcBytes token, bool *more);
MpwcBatch mpwc_refine_more(MpwcRefiner *refiner, bool *more);

/* Whether a token of ASCII is its own one word. */
bool mpwc_refiner_keeps_ascii(const MpwcRefiner *refiner);

/* Whether a token may have any number of words, rather than one. */
bool mpwc_refiner_splits(const MpwcRefiner *refiner);
