/* Takes a chunk through the stages that see it in order: skip.h, presplit.h, tokenizer.h, memo.h
 * and ngrams.h. */
#pragma once

#include "kernel/kernel.h"
#include "words/fold.h"
#include "words/refiner.h"
#include "words/skip.h"
#include "words/stopwords.h"

/* All is borrowed. */
typedef struct {
    const MpwcWordRules *rules;
    const MpwcKernel *kernel;
    uint64_t first_line;
    MpwcSkip *skip;                 /* may be NULL */
    MpwcFolder *line_folder;        /* with `skip`, which sees folded text */
    MpwcRefiner *refiner;           /* NULL to give tokens as they are */
    const MpwcStopwords *stopwords; /* with a refiner; may be NULL */
    bool hashed;                    /* whether mpwc_sequence_hash() is wanted */
} MpwcSequenceConfig;

typedef struct MpwcSequence MpwcSequence;

MPWC_CHECKED MpwcSequence *mpwc_sequence_new(const MpwcSequenceConfig *config, GError **error);
void mpwc_sequence_free(MpwcSequence *sequence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSequence, mpwc_sequence_free)

/* As mpwc_words_begin(), and only when done with the chunk before. */
void mpwc_sequence_begin(MpwcSequence *sequence, const MpwcChunk *chunk, GArray *bad_lines);

/* As mpwc_words_next(). */
MPWC_CHECKED bool mpwc_sequence_next(MpwcSequence *sequence, MpwcBatch *batch, bool *done,
                                     GError **error);

/* As mpwc_ngrams_hash(), for the last batch. */
const uint32_t *mpwc_sequence_hash(MpwcSequence *sequence);
