/* Refines tokens in the order of the text. It remembers the words of those that it met last, so
 * most tokens cost one lookup. */
#pragma once

#include "words/refiner.h"
#include "words/stopwords.h"
#include "words/tokenizer.h"

/* The one byte that is given in place of a stop word. No word holds it. */
#define MPWC_STOPPED '\n'

typedef struct MpwcMemo MpwcMemo;

/* Borrows its arguments. Stop words are left out unless `marks_stopwords`. */
MpwcMemo *mpwc_memo_new(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool marks_stopwords);
void mpwc_memo_free(MpwcMemo *memo);

/* Before a chunk's first tokens. Those outside its rough stretches, as mpwc_presplit() gives
 * them, are words as they are. NULL makes all of it rough. */
void mpwc_memo_begin_chunk(MpwcMemo *memo, const MpwcExtent *rough);

/* Only when it is done with the tokens before. These must last until it is done with them. */
void mpwc_memo_begin(MpwcMemo *memo, const MpwcPassage *tokens);
bool mpwc_memo_is_done(const MpwcMemo *memo);

/* The next words, perhaps none, each with its token's span and document. Good until the next call.
 */
MpwcPassage mpwc_memo_next(MpwcMemo *memo);
