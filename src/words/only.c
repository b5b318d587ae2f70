#include "words/only.h"

#include "base/buffer.h"

#define FIRST_CAPACITY 1024

/* With three bits for each n-gram, lets through at most 3 in 100 of the others. */
#define SLOTS_A_FILTER_WORD 8

typedef struct {
    MpwcExtent extent; /* ends at 0 if the slot is free */
    uint32_t hash;
} Slot;

struct MpwcOnly {
    MpwcBuffer text;
    Slot *slots;     /* open addressing with linear probing, at most three quarters full */
    size_t capacity; /* a power of two */
    size_t used;
    uint64_t *filter;

    uint16_t candidates[MPWC_BATCH_WORDS];
    MpwcExtent extents[MPWC_BATCH_WORDS];
    uint64_t values[MPWC_BATCH_WORDS];
};

MPWC_INLINE size_t home_of(const MpwcOnly *only, uint32_t hash)
{
    return (size_t)((uint64_t)hash * only->capacity >> 32);
}

MPWC_INLINE uint64_t filter_bits(uint32_t hash)
{
    const uint64_t one = 1;
    return one << hash % 64 | one << hash / 64 % 64 | one << hash / 64 / 64 % 64;
}

static void put(MpwcOnly *only, Slot slot)
{
    size_t at = home_of(only, slot.hash);
    only->filter[at / SLOTS_A_FILTER_WORD] |= filter_bits(slot.hash);
    while (only->slots[at].extent.end != 0)
        at = (at + 1) & (only->capacity - 1);
    only->slots[at] = slot;
}

static void resize(MpwcOnly *only, size_t capacity)
{
    g_autofree Slot *old = only->slots;
    const size_t old_capacity = only->capacity;
    g_free(only->filter);
    only->filter = g_new0(uint64_t, capacity / SLOTS_A_FILTER_WORD);
    only->slots = g_new0(Slot, capacity);
    only->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].extent.end != 0)
            put(only, old[i]);
    }
}

MpwcOnly *mpwc_only_new(void)
{
    MpwcOnly *only = g_new0(MpwcOnly, 1);
    resize(only, FIRST_CAPACITY);
    return only;
}

void mpwc_only_free(MpwcOnly *only)
{
    mpwc_buffer_clear(&only->text);
    g_free(only->slots);
    g_free(only->filter);
    g_free(only);
}

static bool contains(const MpwcOnly *only, MpwcBytes ngram, uint32_t hash)
{
    for (size_t at = home_of(only, hash); only->slots[at].extent.end != 0;
         at = (at + 1) & (only->capacity - 1)) {
        const MpwcBatch listed = {only->text.data, &only->slots[at].extent};
        if (only->slots[at].hash == hash && mpwc_bytes_equal(mpwc_batch_word(&listed, 0), ngram))
            return true;
    }
    return false;
}

bool mpwc_only_add(MpwcOnly *only, const MpwcBatch *ngrams, const uint32_t *hashes, GError **error)
{
    MpwcExtent copied = {0, 0}; /* the part of the batch's text that the set's text ends with */
    for (size_t i = 0; i < ngrams->n; i++) {
        const MpwcExtent extent = ngrams->extents[i];
        if (contains(only, mpwc_batch_word(ngrams, i), hashes[i]))
            continue;
        if (extent.start < copied.start || extent.start > copied.end)
            copied = (MpwcExtent){extent.start, extent.start};
        mpwc_buffer_append(&only->text, ngrams->text + copied.end, extent.end - copied.end);
        copied.end = extent.end;
        if (only->text.size > UINT32_MAX)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "its n-grams take more than 4 GiB");
        if (++only->used > only->capacity / 4 * 3)
            resize(only, 2 * only->capacity);
        const uint32_t end = (uint32_t)only->text.size;
        put(only, (Slot){{end - (extent.end - extent.start), end}, hashes[i]});
    }
    return true;
}

MpwcBatch mpwc_only_select(MpwcOnly *only, const MpwcBatch *ngrams, const uint32_t *hashes)
{
    size_t candidates = 0, found = 0;
    for (size_t i = 0, n = ngrams->n; i < n; i++) {
        const uint64_t bits = filter_bits(hashes[i]);
        only->candidates[candidates] = (uint16_t)i;
        candidates += (only->filter[home_of(only, hashes[i]) / SLOTS_A_FILTER_WORD] & bits) == bits;
    }
    for (size_t c = 0; c < candidates; c++)
        __builtin_prefetch(&only->slots[home_of(only, hashes[only->candidates[c]])]);
    for (size_t c = 0; c < candidates; c++) {
        const size_t i = only->candidates[c];
        only->extents[found] = ngrams->extents[i];
        only->values[found] = ngrams->values != NULL ? ngrams->values[i] : 0;
        found += contains(only, mpwc_batch_word(ngrams, i), hashes[i]);
    }
    return (MpwcBatch){ngrams->text, only->extents, ngrams->values != NULL ? only->values : NULL,
                       found};
}
