/* Reads the list of --stopwords or of --only. Each line goes the same way as the input, by itself,
 * so that it comes to the words or n-grams that the same text would come to there. */
#pragma once

#include "words/sequence.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    /* Takes what a line gives. It is the last batch of `from`, which can hash it. */
    MPWC_CHECKED bool (*add)(void *self, const MpwcBatch *batch, MpwcSequence *from,
                             GError **error);
    void *self;

    size_t lines;
    size_t useless, first_useless; /* lines that have text and yet give nothing; from 1 */
} MpwcList;

/* Takes the list's next whole lines, which are padded. */
MPWC_CHECKED bool mpwc_list_read(MpwcList *list, const MpwcSequenceConfig *config, MpwcBytes text,
                                 GError **error);
