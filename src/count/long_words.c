#include "count/long_words.h"

#define BLOCK_BYTES (256 * MPWC_KIB)
/* GHashTable's arrays, for each word, when they are at their emptiest. */
#define INDEX_BYTES ((size_t)32)
/* One word in this many is in the sample of repeats, as for the flat tables. */
#define SAMPLE_RATE 256

/* The word's bytes follow it in the same block. */
typedef struct Entry {
    MpwcBytes word;
    guint hash;
    MpwcCounter counter;
    struct Entry *next; /* in order of arrival, which is the order in memory */
} Entry;

struct MpwcLongWords {
    MpwcCountMode mode;
    uint64_t seed;
    GHashTable *index; /* a set of Entry */
    Entry *first, **last;
    GPtrArray *blocks;
    uint8_t *free;
    size_t room, bytes;
};

static guint entry_hash(gconstpointer entry)
{
    return ((const Entry *)entry)->hash;
}

MpwcLongWords *mpwc_long_words_new(MpwcCountMode mode, uint64_t seed)
{
    MpwcLongWords *words = g_new0(MpwcLongWords, 1);
    words->mode = mode;
    words->seed = seed;
    words->index = g_hash_table_new(entry_hash, mpwc_bytes_key_equal);
    words->last = &words->first;
    words->blocks = g_ptr_array_new_with_free_func(g_free);
    return words;
}

void mpwc_long_words_free(MpwcLongWords *words)
{
    g_hash_table_unref(words->index);
    g_ptr_array_unref(words->blocks);
    g_free(words);
}

static Entry *insert(MpwcLongWords *words, const Entry *probe)
{
    size_t size = (sizeof(Entry) + probe->word.size + 7) & ~(size_t)7;
    if (size > words->room) {
        words->room = MAX(size, BLOCK_BYTES);
        words->free = g_malloc(words->room + MPWC_PADDING);
        words->bytes += words->room;
        g_ptr_array_add(words->blocks, words->free);
    }
    Entry *entry = (Entry *)(void *)words->free;
    words->free += size;
    words->room -= size;
    words->bytes += INDEX_BYTES;

    *entry = *probe;
    entry->word.data = memcpy(entry + 1, probe->word.data, probe->word.size);
    *words->last = entry;
    words->last = &entry->next;
    g_hash_table_add(words->index, entry);
    return entry;
}

bool mpwc_long_words_add(MpwcLongWords *words, const MpwcBatch *batch, GError **error)
{
    for (size_t i = 0; i < batch->n; i++) {
        Entry probe = {.word = mpwc_batch_word(batch, i)};
        probe.hash = (guint)mpwc_bytes_hash(probe.word, words->seed);
        Entry *entry = g_hash_table_lookup(words->index, &probe);
        if (entry == NULL)
            entry = insert(words, &probe);
        uint64_t value = words->mode == MPWC_COUNT_EACH ? 0 : batch->values[i];
        if (mpwc_counter_add(&entry->counter, words->mode, value, true))
            return mpwc_fail_overflow(probe.word, error);
    }
    return true;
}

size_t mpwc_long_words_count(const MpwcLongWords *words)
{
    return g_hash_table_size(words->index);
}

bool mpwc_long_words_sample(const MpwcLongWords *words, size_t rate, MpwcRecordSink sink,
                            GError **error)
{
    for (const Entry *entry = words->first; entry != NULL; entry = entry->next) {
        if (entry->hash % rate == 0 &&
            !sink.take(sink.self, &(MpwcRecord){entry->word, entry->counter.count}, 1, error))
            return false;
    }
    return true;
}

size_t mpwc_long_words_bytes(const MpwcLongWords *words)
{
    return words->bytes;
}

size_t mpwc_long_words_take(MpwcLongWords *words, MpwcRecord *records, uint64_t *documents,
                            size_t most, MpwcRepeats *repeats)
{
    size_t n = 0;
    for (; n < most && words->first != NULL; n++, words->first = words->first->next) {
        const Entry *entry = words->first;
        records[n] = (MpwcRecord){entry->word, entry->counter.count};
        documents[n] = entry->counter.document;
        if (repeats != NULL && entry->hash % SAMPLE_RATE == 0)
            mpwc_repeats_note(repeats, entry->word);
    }
    if (n == 0) {
        g_hash_table_remove_all(words->index);
        g_ptr_array_set_size(words->blocks, 0);
        words->last = &words->first;
        words->room = words->bytes = 0;
    }
    return n;
}
