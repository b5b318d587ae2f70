/* The word options that depend on the order of words: n-grams and --once-per. */
#pragma once

#include "words/refiner.h"

typedef struct MpwcSequence MpwcSequence;

/* Borrows its arguments. `refiner` is NULL if tokens are words as they are. */
MpwcSequence *mpwc_sequence_new(const MpwcWordRules *rules, MpwcRefiner *refiner,
                                const MpwcStopwords *stopwords);
void mpwc_sequence_free(MpwcSequence *sequence);

/* Takes tokens in text order, with their lines as values if the rules need lines. Gives the sink
 * what is to be counted; under --once-per the values are documents, which are lines or `document`.
 */
bool mpwc_sequence_add(MpwcSequence *sequence, const MpwcBatch *tokens, uint64_t document,
                       MpwcBatchSink sink, GError **error);
