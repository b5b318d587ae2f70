/* From text to what is counted, under all the word options.
 *
 * Text is folded and has its --skip matches deleted if there are patterns, and is scanned for
 * tokens. If order matters, each token is then refined and the n-grams made. Otherwise the tokens
 * are counted as they are, and refined when the table is drained. */
#pragma once

#include "kernel/kernel.h"
#include "words/rules.h"

typedef struct {
    const MpwcWordRules *rules; /* borrowed */
    const MpwcKernel *kernel;
    const char *skip_name; /* NULL without --skip */
    MpwcBytes skip_text;
    MpwcBytes stopwords_text; /* padded */
    bool stored;              /* the tokens come from --merge */
    uint64_t first_line;      /* lines are numbered from here, as documents; not 0 */
    GPtrArray *notes;         /* takes what the user should know of the lists */
} MpwcWordsConfig;

typedef struct MpwcWords MpwcWords;

MpwcWords *mpwc_words_new(const MpwcWordsConfig *config, GError **error);
void mpwc_words_free(MpwcWords *words);

/* Whether chunks must be whole lines. */
bool mpwc_words_need_lines(const MpwcWords *words);

/* Gives the sink what is to be counted in the chunk; under --once-per, with documents as values. */
bool mpwc_words_split(MpwcWords *words, const MpwcChunk *chunk, MpwcBatchSink sink, GError **error);

/* Whether what was counted has still to pass through mpwc_words_refine(). */
bool mpwc_words_refine_later(const MpwcWords *words);
bool mpwc_words_refine(MpwcWords *words, const MpwcRecord *tokens, size_t n, MpwcRecordSink sink,
                       GError **error);
