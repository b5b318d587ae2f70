#include "count/documents.h"

/* A torn document's key is the word, a CR, and the document's number, most significant first, in
 * digits of seven bits. Each digit has its top bit set, so it is neither CR nor LF. */
#define DIGIT_BITS 7
#define DIGIT_MARK 0x80

void mpwc_documents_clear(MpwcDocuments *documents)
{
    mpwc_buffer_clear(&documents->keys);
}

void mpwc_documents_tear(MpwcDocuments *documents, uint64_t document)
{
    documents->open = documents->torn = document;
}

static bool add_torn(MpwcDocuments *documents, MpwcTable *table, const MpwcBatch *words,
                     GError **error)
{
    uint8_t suffix[sizeof(MpwcLane)] = {'\r'};
    size_t suffix_size = 1;
    for (size_t digits = g_bit_storage(documents->torn) / DIGIT_BITS + 1; digits-- > 0;)
        suffix[suffix_size++] = (uint8_t)(documents->torn >> digits * DIGIT_BITS | DIGIT_MARK);

    MpwcSpan spans[MPWC_BATCH_WORDS];
    MpwcBuffer *keys = &documents->keys;
    keys->size = 0;
    for (size_t i = 0; i < words->n; i++) {
        spans[i].start = (uint32_t)keys->size;
        mpwc_buffer_append_padded(keys, mpwc_batch_word(words, i));
        memcpy(mpwc_buffer_reserve(keys, sizeof suffix), suffix, sizeof suffix);
        keys->size += suffix_size;
        spans[i].end = (uint32_t)keys->size;
    }
    return mpwc_table_add(table, &(MpwcBatch){keys->data, spans, words->values, words->n}, error);
}

bool mpwc_documents_add(MpwcDocuments *documents, MpwcTable *table, const MpwcBatch *words,
                        GError **error)
{
    MpwcBatch torn = {words->text, words->spans, words->values, 0};
    while (torn.n < words->n && words->values[torn.n] == documents->torn)
        torn.n++;
    if (words->n > 0)
        documents->open = words->values[words->n - 1];
    MpwcBatch whole = {words->text, words->spans + torn.n, words->values + torn.n,
                       words->n - torn.n};
    return (torn.n == 0 || add_torn(documents, table, &torn, error)) &&
           mpwc_table_add(table, &whole, error);
}

static bool tag_torn(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    const MpwcRecordSink *sink = self;
    MpwcRecord tagged[MPWC_RECORD_BATCH];
    for (size_t i = 0; i < n; i++) {
        tagged[i] = records[i];
        MpwcBytes key = records[i].word;
        const uint8_t *digit = memchr(key.data, '\r', key.size);
        if (digit == NULL)
            continue;
        tagged[i].word.size = (size_t)(digit - key.data);
        uint64_t document = 0;
        while (++digit < key.data + key.size)
            document = document << DIGIT_BITS | (uint64_t)(*digit ^ DIGIT_MARK);
        tagged[i].count = MPWC_DOCUMENT_TAG | document;
    }
    return sink->take(sink->self, tagged, n, error);
}

bool mpwc_documents_drain(MpwcDocuments *documents, MpwcTable *table, MpwcRecordSink sink,
                          GError **error)
{
    documents->torn = documents->open;
    return mpwc_table_drain(table, documents->open, (MpwcRecordSink){tag_torn, &sink}, error);
}
