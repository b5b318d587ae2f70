/* Turns a white-space token into the words that are counted for it. As that depends on nothing
 * but the token, it is done once for each distinct one, unless the order of words matters. */
#pragma once

#include "base/record.h"
#include "words/rules.h"
#include "words/stopwords.h"

typedef struct MpwcRefiner MpwcRefiner;

MpwcRefiner *mpwc_refiner_new(const MpwcWordRules *rules, GError **error);
void mpwc_refiner_free(MpwcRefiner *refiner);

/* The padded token's words, any number, stop words too. They last as long as the token, and until
 * the next call. */
MpwcBatch mpwc_refine(MpwcRefiner *refiner, MpwcBytes token);

/* Gives the sink each token's words, but for stop words, with the token's count. `stored` says that
 * the tokens come from earlier output, and may be n-grams. */
bool mpwc_refine_records(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored,
                         const MpwcRecord *tokens, size_t n, MpwcRecordSink sink, GError **error);
