/* A set of words that nearly all other words can be told from without a lookup. */
#pragma once

#include "base/text.h"

#define MPWC_STOP_FILTER_BITS 16

typedef struct {
    GHashTable *words;
    bool filter[1 << MPWC_STOP_FILTER_BITS]; /* by size and first bytes: whether to look */
} MpwcStopwords;

MpwcStopwords *mpwc_stopwords_new(void);
void mpwc_stopwords_free(MpwcStopwords *stopwords);

/* Adds copies of the words. */
void mpwc_stopwords_add(MpwcStopwords *stopwords, const MpwcBatch *batch);

MPWC_INLINE size_t mpwc_stop_filter_index(MpwcBytes word)
{
    uint64_t key = mpwc_load_prefix(word.data, MIN(word.size, 8)) + word.size;
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15U >> (64 - MPWC_STOP_FILTER_BITS);
}

/* The word is padded. NULL is the empty set. */
MPWC_INLINE bool mpwc_is_stopword(const MpwcStopwords *stopwords, MpwcBytes word)
{
    return stopwords != NULL && stopwords->filter[mpwc_stop_filter_index(word)] &&
           g_hash_table_contains(stopwords->words, &word);
}
