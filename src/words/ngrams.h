/* Makes the n-grams of words, of all the orders asked for, with their --markers. */
#pragma once

#include "words/tokenizer.h"

typedef struct MpwcNgrams MpwcNgrams;

/* Borrows the rules. */
MpwcNgrams *mpwc_ngrams_new(const MpwcWordRules *rules);
void mpwc_ngrams_free(MpwcNgrams *ngrams);

/* Only when it is done with the words before. These must last until it is done with them. No n-gram
 * holds a word that is MPWC_STOPPED. */
void mpwc_ngrams_begin(MpwcNgrams *ngrams, const MpwcPassage *words);
bool mpwc_ngrams_is_done(const MpwcNgrams *ngrams);

/* The next n-grams, perhaps none, good until the next call. Each has the document of its last word,
 * and they come in the order of those words. */
MpwcBatch mpwc_ngrams_next(MpwcNgrams *ngrams);

/* Hashes of the n-grams last given, which depend only on their bytes. Each costs the same at any
 * order. */
const uint32_t *mpwc_ngrams_hash(MpwcNgrams *ngrams);
