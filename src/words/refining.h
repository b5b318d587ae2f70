/* Refines tokens that have been counted: each word of a token gets the token's count. */
#pragma once

#include "base/record.h"
#include "words/refiner.h"
#include "words/stopwords.h"

typedef struct MpwcRefining MpwcRefining;

/* Borrows its arguments. `stored` says that the tokens come from earlier output, and may be
 * n-grams. */
MpwcRefining *mpwc_refining_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored);
void mpwc_refining_free(MpwcRefining *refining);

/* As mpwc_words_begin_refining() and mpwc_words_next_refined(). Stop words are left out. */
void mpwc_refining_begin(MpwcRefining *refining, const MpwcRecord *tokens, size_t n);
MPWC_CHECKED bool mpwc_refining_next(MpwcRefining *refining, MpwcRecord refined[MPWC_RECORD_BATCH],
                                     size_t *n, bool *done, GError **error);
