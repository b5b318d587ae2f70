/* Finds a chunk's tokens, and the span and the document that each is in. */
#pragma once

#include "kernel/kernel.h"
#include "words/rules.h"

/* Tokens or words, in the order of the text. */
typedef struct {
    MpwcBatch batch;              /* under --once-per, its values are documents */
    const uint64_t *span_numbers; /* if the rules join words: the same within a span */
    bool last;                    /* of the chunk, whose end also ends a span */
} MpwcPassage;

typedef struct MpwcTokenizer MpwcTokenizer;

/* Borrows the rules. Lines are numbered from `first_line`. */
MPWC_CHECKED MpwcTokenizer *mpwc_tokenizer_new(const MpwcWordRules *rules, const MpwcKernel *kernel,
                                               uint64_t first_line, GError **error);
void mpwc_tokenizer_free(MpwcTokenizer *tokenizer);

/* The chunk is whole spans, and shorter than 4 GiB. Tokens are taken from `text`, which is
 * the chunk's, or a copy as presplit.h makes. Both must last as long as the tokens. */
void mpwc_tokenizer_begin(MpwcTokenizer *tokenizer, const MpwcChunk *chunk, const uint8_t *text);

/* The tokens that end in the next MPWC_SCAN_BYTES or so, good until the next call. */
MpwcPassage mpwc_tokenizer_next(MpwcTokenizer *tokenizer);
