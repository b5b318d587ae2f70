/* Takes a chunk through the stages that see it in order: presplit.h, tokenizer.h, memo.h and
 * ngrams.h.
 */
#pragma once

#include "kernel/kernel.h"
#include "words/refiner.h"
#include "words/stopwords.h"

/* All is borrowed. */
typedef struct {
    const MpwcWordRules *rules;
    const MpwcKernel *kernel;
    uint64_t first_line;
    MpwcRefiner *refiner;           /* NULL to give tokens as they are */
    const MpwcStopwords *stopwords; /* with a refiner; may be NULL */
    bool hashed;                    /* whether mpwc_sequence_hash() is wanted */
} MpwcSequenceConfig;

typedef struct MpwcSequence MpwcSequence;

MPWC_CHECKED MpwcSequence *mpwc_sequence_new(const MpwcSequenceConfig *config, GError **error);
void mpwc_sequence_free(MpwcSequence *sequence);

/* As mpwc_tokenizer_begin(), and only when done with the chunk before. */
void mpwc_sequence_begin(MpwcSequence *sequence, const MpwcChunk *chunk);

/* As mpwc_words_next(). */
MpwcBatch mpwc_sequence_next(MpwcSequence *sequence, bool *done);

/* As mpwc_ngrams_hash(), for the last batch. */
const uint32_t *mpwc_sequence_hash(MpwcSequence *sequence);
