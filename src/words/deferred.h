/* Refinement that is put off until tokens have been counted, so that it is done once for each
 * distinct one. Each word of a token gets the token's count. */
#pragma once

#include "base/record.h"
#include "words/fold.h"
#include "words/refiner.h"
#include "words/skip.h"
#include "words/stopwords.h"

typedef struct MpwcDeferred MpwcDeferred;

/* Borrows its arguments. `stored` says that the tokens come from earlier output, and may be
 * n-grams. */
MpwcDeferred *mpwc_deferred_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored);
void mpwc_deferred_free(MpwcDeferred *deferred);

/* Has tokens folded and their matches deleted first. Borrows both: see mpwc_skip_should_wait(). */
void mpwc_deferred_add_skip(MpwcDeferred *deferred, MpwcSkip *skip, MpwcFolder *folder);

/* Starts on up to MPWC_RECORD_BATCH counted tokens, which must last until mpwc_deferred_next() is
 * done with them. */
void mpwc_deferred_begin(MpwcDeferred *deferred, const MpwcRecord *tokens, size_t n);

/* Gives the next *n words but stop words, perhaps none. They are to be counted even if *done, are
 * padded, and last until the next call. */
MPWC_CHECKED bool mpwc_deferred_next(MpwcDeferred *deferred, MpwcRecord refined[MPWC_RECORD_BATCH],
                                     size_t *n, bool *done, GError **error);
