/* Estimates, from a sample, whether a drain's words were drained before. Zeroed is ready. */
#pragma once

#include "base/bytes.h"

typedef struct {
    uint64_t *seen; /* a bit for each hash value */
    size_t bits_set;
    size_t noted, repeated;
} MpwcRepeats;

void mpwc_repeats_clear(MpwcRepeats *repeats);

/* The sample must pick the same words in every drain. */
void mpwc_repeats_note(MpwcRepeats *repeats, MpwcBytes word);

/* Ends a drain, and says whether most words of the last few were repeats. */
bool mpwc_repeats_prevail(MpwcRepeats *repeats);
