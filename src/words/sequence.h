/* The word options that depend on the order of words: n-grams and --once-per. */
#pragma once

#include "words/refiner.h"
#include "words/stopwords.h"

typedef struct MpwcSequence MpwcSequence;

/* Borrows its arguments. `refiner` is NULL if tokens are words as they are. */
MpwcSequence *mpwc_sequence_new(const MpwcWordRules *rules, MpwcRefiner *refiner,
                                const MpwcStopwords *stopwords);
void mpwc_sequence_free(MpwcSequence *sequence);

/* Starts on the next tokens of the text, which have their lines as values if the rules need lines.
 * They must last as long as mpwc_sequence_next() has more. */
void mpwc_sequence_begin(MpwcSequence *sequence, MpwcBatch tokens, uint64_t document);

/* Gives what is to be counted, perhaps nothing, good until the next call of either function. Under
 * --once-per the values are documents, which are lines or `document`. */
MpwcBatch mpwc_sequence_next(MpwcSequence *sequence, bool *more);
