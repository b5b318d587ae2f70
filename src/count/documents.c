#include "count/documents.h"

#include "count/label.h"

/* In the table, a shared document's label follows the word and this, which no word holds. */
#define BEFORE_LABEL '\r'

void mpwc_documents_clear(MpwcDocuments *documents)
{
    mpwc_buffer_clear(&documents->keys);
}

void mpwc_documents_share(MpwcDocuments *documents, uint64_t document)
{
    documents->open = documents->shared = document;
}

static MPWC_CHECKED bool add_shared(MpwcDocuments *documents, MpwcTable *table,
                                    const MpwcBatch *words, GError **error)
{
    uint8_t suffix[sizeof(MpwcLane)] = {BEFORE_LABEL};
    const size_t suffix_size = 1 + mpwc_label_write(documents->shared, suffix + 1);

    MpwcExtent extents[MPWC_BATCH_WORDS];
    MpwcBuffer *keys = &documents->keys;
    keys->size = 0;
    for (size_t i = 0; i < words->n; i++) {
        extents[i].start = (uint32_t)keys->size;
        mpwc_buffer_append_padded(keys, mpwc_batch_word(words, i));
        memcpy(mpwc_buffer_reserve(keys, sizeof suffix), suffix, sizeof suffix);
        keys->size += suffix_size;
        extents[i].end = (uint32_t)keys->size;
    }
    return mpwc_table_add(table, &(MpwcBatch){keys->data, extents, words->values, words->n}, error);
}

bool mpwc_documents_add(MpwcDocuments *documents, MpwcTable *table, const MpwcBatch *words,
                        GError **error)
{
    MpwcBatch shared = {words->text, words->extents, words->values, 0};
    while (shared.n < words->n && words->values[shared.n] == documents->shared)
        shared.n++;
    if (words->n > 0)
        documents->open = words->values[words->n - 1];
    MpwcBatch whole = {words->text, words->extents + shared.n, words->values + shared.n,
                       words->n - shared.n};
    return (shared.n == 0 || add_shared(documents, table, &shared, error)) &&
           mpwc_table_add(table, &whole, error);
}

static MpwcRecord tag_if_shared(MpwcRecord record)
{
    const MpwcBytes key = record.word;
    const uint8_t *end = memchr(key.data, BEFORE_LABEL, key.size);
    if (end == NULL)
        return record;
    const MpwcBytes word = {key.data, (size_t)(end - key.data)};
    MpwcBytes label = mpwc_bytes_after(key, word.size + 1);
    return (MpwcRecord){word, MPWC_DOCUMENT_TAG | mpwc_label_take(&label)};
}

size_t mpwc_documents_take(MpwcDocuments *documents, MpwcTable *table,
                           MpwcRecord records[MPWC_RECORD_BATCH])
{
    MpwcRecord taken[MPWC_RECORD_BATCH / 2];
    uint64_t last[G_N_ELEMENTS(taken)];
    const uint64_t open = documents->shared = documents->open;
    size_t n = 0;
    /* The open document may have more words to come, so its share of each count comes out apart. */
    for (size_t i = 0, all = mpwc_table_take(table, taken, last, G_N_ELEMENTS(taken)); i < all;
         i++) {
        bool in_open = last[i] == open;
        if (taken[i].count > in_open)
            records[n++] = tag_if_shared((MpwcRecord){taken[i].word, taken[i].count - in_open});
        if (in_open)
            records[n++] = tag_if_shared((MpwcRecord){taken[i].word, MPWC_DOCUMENT_TAG | open});
    }
    return n;
}
