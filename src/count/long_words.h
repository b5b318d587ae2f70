/* The combiner's words that are too long for a flat table. */
#pragma once

#include "base/record.h"
#include "count/repeats.h"
#include "kernel/flat.h"

typedef struct MpwcLongWords MpwcLongWords;

MpwcLongWords *mpwc_long_words_new(MpwcCountMode mode, uint64_t seed);
void mpwc_long_words_free(MpwcLongWords *words);

/* Counts every word, copying the new ones. Fails only if a weighted count overflows. */
MPWC_CHECKED bool mpwc_long_words_add(MpwcLongWords *words, const MpwcBatch *batch, GError **error);

size_t mpwc_long_words_count(const MpwcLongWords *words);
size_t mpwc_long_words_bytes(const MpwcLongWords *words);

/* Gives the sink about one word in `rate`. */
MPWC_CHECKED bool mpwc_long_words_sample(const MpwcLongWords *words, size_t rate,
                                         MpwcRecordSink sink, GError **error);

/* Gives the next words and their documents, up to `most`, and notes a sample of them
 * in `repeats` unless that is NULL. Call it until it returns 0, which empties the set. */
size_t mpwc_long_words_take(MpwcLongWords *words, MpwcRecord *records, uint64_t *documents,
                            size_t most, MpwcRepeats *repeats);
