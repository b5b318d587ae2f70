/* Batches of words without values, kept in memory to be given once more. Words that overlap, as
 * n-grams do, share their text. */
#pragma once

#include "base/text.h"

/* What a word takes beside its text. */
#define MPWC_TAPE_WORD_BYTES (2 * sizeof(uint16_t))

typedef struct MpwcTape MpwcTape;

/* Without a budget it is never whole. */
MpwcTape *mpwc_tape_new(size_t budget);
void mpwc_tape_free(MpwcTape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcTape, mpwc_tape_free)

/* Copies the words, and all the text before the end of the last. Past its budget, a tape releases
 * all that it holds, and is not whole ever after. */
void mpwc_tape_record(MpwcTape *tape, const MpwcBatch *words);
bool mpwc_tape_is_whole(const MpwcTape *tape);

size_t mpwc_tape_bytes(const MpwcTape *tape);
uint64_t mpwc_tape_words(const MpwcTape *tape);

/* The next batch, good until the next call; empty at the end. */
MpwcBatch mpwc_tape_play(MpwcTape *tape);
