#include "words/stopwords.h"

static guint hash_word(gconstpointer word)
{
    return (guint)mpwc_bytes_hash(*(const MpwcBytes *)word, 0);
}

MpwcStopwords *mpwc_stopwords_new(void)
{
    MpwcStopwords *stopwords = g_new0(MpwcStopwords, 1);
    stopwords->words = g_hash_table_new_full(hash_word, mpwc_bytes_key_equal, g_free, NULL);
    return stopwords;
}

void mpwc_stopwords_free(MpwcStopwords *stopwords)
{
    g_hash_table_unref(stopwords->words);
    g_free(stopwords);
}

void mpwc_stopwords_add(MpwcStopwords *stopwords, const MpwcBatch *batch)
{
    for (size_t i = 0; i < batch->n; i++) {
        MpwcBytes word = mpwc_batch_word(batch, i);
        MpwcBytes *copy = g_malloc(sizeof *copy + word.size);
        *copy = (MpwcBytes){memcpy(copy + 1, word.data, word.size), word.size};
        g_hash_table_add(stopwords->words, copy);
        stopwords->filter[mpwc_stop_filter_index(word)] = true;
    }
}
