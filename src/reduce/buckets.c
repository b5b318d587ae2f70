#include "reduce/buckets.h"

#include "reduce/order.h"
#include "reduce/splitters.h"

/* A bucket is split at this many records, or this many bytes unless its words are few and huge. */
#define MOST_RECORDS   ((size_t)32768)
#define MOST_BYTES     (64 * MOST_RECORDS)
#define FEWEST_RECORDS ((size_t)1024)

/* A split makes this many buckets, or up to twice as many. Over a job, splits move about one record
 * in ln(FAN_OUT). */
#define FAN_OUT ((size_t)32)

/* What the index takes for each record of the largest bucket, as far as it is touched. */
#define INDEX_BYTES ((size_t)40)

#define FIRST_BYTES ((size_t)UINT8_MAX + 1)

struct MpwcBuckets {
    const MpwcKernel *kernel;
    MpwcPool *pool;
    MpwcSplitters *splitters;
    GArray *chains;     /* of MpwcChain: one for each bucket */
    MpwcChain *ordered; /* if presorted, one for each first byte */
    uint64_t records;
    size_t chain_bytes;
    MpwcSortIndex index;
    size_t index_room;

    size_t sorted; /* the buckets that an earlier pass has left in order */

    /* The pass: through the buckets, and then through the ordered chains. */
    bool last;
    size_t position;
    size_t next_entry;    /* if the chain is read through the index */
    const MpwcLink *link; /* if it is read as it stands */
    MpwcBytes unread;     /* of that link */
    MpwcBuffer words;     /* of the last batch, if they have a stem */
};

MpwcBuckets *mpwc_buckets_new(const MpwcKernel *kernel, MpwcPool *pool, bool presorted)
{
    MpwcBuckets *buckets = g_new(MpwcBuckets, 1);
    *buckets = (MpwcBuckets){kernel, pool, mpwc_splitters_new(),
                             g_array_new(FALSE, TRUE, sizeof(MpwcChain)),
                             presorted ? g_new0(MpwcChain, FIRST_BYTES) : NULL};
    g_array_set_size(buckets->chains, 1);
    return buckets;
}

static MpwcChain *chain_of(const MpwcBuckets *buckets, size_t bucket)
{
    return &g_array_index(buckets->chains, MpwcChain, bucket);
}

static void clear_index(MpwcSortIndex *index)
{
    g_free(index->entries);
    g_free(index->same);
    g_free(index->moved);
    g_free(index->keys);
    g_free(index->bins);
    for (size_t q = 0; q < MPWC_SORT_QUEUES; q++)
        g_free(index->queues[q]);
}

void mpwc_buckets_free(MpwcBuckets *buckets)
{
    for (size_t b = 0; b < buckets->chains->len; b++)
        mpwc_chain_clear(chain_of(buckets, b), buckets->pool);
    for (size_t b = 0; buckets->ordered != NULL && b < FIRST_BYTES; b++)
        mpwc_chain_clear(&buckets->ordered[b], buckets->pool);
    g_array_unref(buckets->chains);
    g_free(buckets->ordered);
    mpwc_buffer_clear(&buckets->words);
    mpwc_splitters_free(buckets->splitters);
    clear_index(&buckets->index);
    g_free(buckets);
}

static void sort_chain(MpwcBuckets *buckets, const MpwcChain *chain, unsigned grain)
{
    MpwcSortIndex *index = &buckets->index;
    if (chain->n + MPWC_SORT_SLACK > buckets->index_room) {
        size_t room = buckets->index_room = chain->n + chain->n / 4 + MPWC_SORT_SLACK;
        clear_index(index);
        index->entries = g_new0(const uint8_t *, room);
        index->same = g_new0(bool, room);
        index->moved = g_new(const uint8_t *, room);
        index->keys = g_new0(int64_t, room);
        index->bins = g_new(uint16_t, room);
        for (size_t q = 0; q < MPWC_SORT_QUEUES; q++)
            index->queues[q] = g_new(MpwcSortGroup, room);
    }
    index->n = chain->n;
    mpwc_chain_list(chain, index->entries);
    buckets->kernel->sort(index, grain);
}

static void split(MpwcBuckets *buckets, size_t bucket)
{
    MpwcChain whole = *chain_of(buckets, bucket), children[2 * FAN_OUT + 1] = {0};
    const unsigned grain = g_bit_storage(whole.n / FAN_OUT) - 1;
    const size_t each = (size_t)1 << grain, n = (whole.n - 1) / each + 1;
    sort_chain(buckets, &whole, grain);

    MpwcBytes endings[2 * FAN_OUT + 1];
    for (size_t i = 1; i < n; i++)
        endings[i] = mpwc_record_decode(buckets->index.entries[i * each]).word;
    mpwc_splitters_insert(buckets->splitters, bucket, endings + 1, n - 1);

    for (size_t i = 0; i < n; i++)
        children[i].omitted = (uint32_t)mpwc_splitters_stem(buckets->splitters, bucket + i).size;
    buckets->chain_bytes -= whole.bytes;
    mpwc_chain_deal(&whole, buckets->pool, buckets->index.entries, each, children);
    for (size_t i = 0; i < n; i++)
        buckets->chain_bytes += children[i].bytes;
    *chain_of(buckets, bucket) = children[0];
    g_array_insert_vals(buckets->chains, (guint)bucket + 1, children + 1, (guint)n - 1);
}

static bool is_too_large(const MpwcChain *chain)
{
    return chain->n >= MOST_RECORDS || (chain->bytes >= MOST_BYTES && chain->n >= FEWEST_RECORDS);
}

/* Appends each record to its chain. Returns one that has grown too large, or NULL. */
static MpwcChain *append(MpwcBuckets *buckets, MpwcChain *chains, const uint32_t *which,
                         const MpwcRecord *records, size_t n)
{
    MpwcChain *too_large = NULL;
    /* The ends of thousands of chains do not stay in the nearer caches. */
    for (size_t i = 0; i < n; i++)
        mpwc_chain_prefetch_end(&chains[which[i]]);
    for (size_t i = 0; i < n; i++) {
        MpwcChain *chain = &chains[which[i]];
        size_t grown = mpwc_chain_append(chain, buckets->pool, records[i], chain->omitted);
        if (G_UNLIKELY(grown > 0)) {
            buckets->chain_bytes += grown;
            if (is_too_large(chain) && (too_large == NULL || chain->n > too_large->n))
                too_large = chain;
        }
    }
    return too_large;
}

static void add_unsorted(MpwcBuckets *buckets, const MpwcRecord *records, size_t n)
{
    uint32_t which[MPWC_RECORD_BATCH];
    mpwc_splitters_find(buckets->splitters, records, n, which);
    MpwcChain *chains = chain_of(buckets, 0);
    MpwcChain *too_large = append(buckets, chains, which, records, n);
    /* One split keeps the call short. Other buckets have their turn when they next grow. */
    if (too_large != NULL)
        split(buckets, (size_t)(too_large - chains));
}

static void add_presorted(MpwcBuckets *buckets, const MpwcRecord *records, size_t n)
{
    MpwcRecord ordered[MPWC_RECORD_BATCH], unsorted[MPWC_RECORD_BATCH];
    uint32_t which[MPWC_RECORD_BATCH];
    size_t n_ordered = 0, n_unsorted = 0;
    for (size_t i = 0; i < n; i++) {
        which[n_ordered] = records[i].word.data[0];
        if (G_UNLIKELY(which[n_ordered] == MPWC_LARGE_COUNT))
            unsorted[n_unsorted++] = records[i];
        else
            ordered[n_ordered++] = records[i];
    }
    if (n_ordered > 0)
        append(buckets, buckets->ordered, which, ordered, n_ordered);
    if (n_unsorted > 0)
        add_unsorted(buckets, unsorted, n_unsorted);
}

void mpwc_buckets_add(MpwcBuckets *buckets, const MpwcRecord *records, size_t n)
{
    buckets->records += n;
    (buckets->ordered != NULL ? add_presorted : add_unsorted)(buckets, records, n);
}

uint64_t mpwc_buckets_records(const MpwcBuckets *buckets)
{
    return buckets->records;
}

size_t mpwc_buckets_bytes(const MpwcBuckets *buckets)
{
    return buckets->chain_bytes + mpwc_splitters_bytes(buckets->splitters) +
           buckets->chains->len * sizeof(MpwcChain) +
           MIN(buckets->records, MOST_RECORDS) * INDEX_BYTES;
}

void mpwc_buckets_rewind(MpwcBuckets *buckets, bool last)
{
    buckets->last = last;
    buckets->position = buckets->next_entry = buckets->index.n = buckets->unread.size = 0;
    buckets->link = NULL;
}

/* NULL at the end of the pass. */
static MpwcChain *current_chain(const MpwcBuckets *buckets)
{
    if (buckets->position < buckets->chains->len)
        return chain_of(buckets, buckets->position);
    size_t first_byte = buckets->position - buckets->chains->len;
    return buckets->ordered != NULL && first_byte < FIRST_BYTES ? &buckets->ordered[first_byte]
                                                                : NULL;
}

/* A bucket that will be read again is copied in order, which costs far less than another sort. */
static void leave_index(MpwcBuckets *buckets, MpwcChain *chain)
{
    if (buckets->last) {
        mpwc_chain_clear(chain, buckets->pool);
    } else {
        MpwcChain in_order = {.omitted = chain->omitted};
        mpwc_chain_deal(chain, buckets->pool, buckets->index.entries, chain->n, &in_order);
        *chain = in_order;
    }
    buckets->sorted = ++buckets->position;
    buckets->next_entry = buckets->index.n = 0;
}

static void next_link(MpwcBuckets *buckets, MpwcChain *chain)
{
    if (buckets->last && buckets->link != NULL)
        mpwc_chain_shorten(chain, buckets->pool);
    buckets->link = buckets->last || buckets->link == NULL ? chain->first : buckets->link->next;
    if (buckets->link != NULL)
        buckets->unread = mpwc_chain_records(chain, buckets->link);
    else
        buckets->position++;
}

/* Moves on until the index or a link has records to give. Returns their chain, or NULL. */
static const MpwcChain *reach_records(MpwcBuckets *buckets)
{
    for (;;) {
        MpwcChain *chain = current_chain(buckets);
        if (chain == NULL || buckets->next_entry < buckets->index.n || buckets->unread.size > 0)
            return chain;
        bool in_order =
            buckets->position < buckets->sorted || buckets->position >= buckets->chains->len;
        if (buckets->index.n > 0)
            leave_index(buckets, chain);
        else if (in_order || chain->n == 0)
            next_link(buckets, chain);
        else
            sort_chain(buckets, chain, 0);
    }
}

/* Makes whole words of endings, in padded room. */
static void prepend(MpwcBytes stem, MpwcRecord *records, size_t n, uint8_t *to)
{
    const MpwcLane start = mpwc_lane_load(stem.data);
    for (size_t i = 0; i < n; i++) {
        const MpwcBytes ending = records[i].word;
        mpwc_lane_store(to, start);
        if (G_UNLIKELY(stem.size > sizeof start))
            mpwc_copy_padded(to, stem.data, stem.size);
        mpwc_copy_padded(to + stem.size, ending.data, ending.size);
        records[i].word = (MpwcBytes){to, stem.size + ending.size};
        to += stem.size + ending.size;
    }
}

/* These two give endings, and return the bytes of the whole words. */

static size_t give_entries(MpwcBuckets *buckets, size_t stem, MpwcSorted *batch)
{
    const uint8_t *const *entries = buckets->index.entries + buckets->next_entry;
    const size_t most = MIN(MPWC_RECORD_BATCH, buckets->index.n - buckets->next_entry);
    size_t n = 0, bytes = 0;
    for (; n < most && bytes < MPWC_SORTED_BYTES; n++) {
        batch->records[n] = mpwc_record_decode(entries[n]);
        bytes += stem + batch->records[n].word.size;
    }
    memcpy(batch->same, buckets->index.same + buckets->next_entry, n);
    buckets->next_entry += n;
    batch->n = n;
    return bytes;
}

static size_t give_link(MpwcBuckets *buckets, size_t stem, MpwcSorted *batch)
{
    MpwcRecord *records = batch->records;
    MpwcBytes unread = buckets->unread;
    const MpwcLink *link = buckets->link;
    const uint8_t *coming = (const uint8_t *)mpwc_link_next_or_last(link);
    size_t n = 0, bytes = 0;
    while (n < MPWC_RECORD_BATCH && bytes < MPWC_SORTED_BYTES &&
           mpwc_record_next(&unread, &records[n])) {
        __builtin_prefetch(coming + (unread.data - link->data), 0, 2);
        bytes += stem + records[n++].word.size;
    }
    memset(batch->same, false, n);
    for (size_t i = 1; buckets->position < buckets->sorted && i < n; i++)
        batch->same[i] = mpwc_bytes_equal(records[i - 1].word, records[i].word);
    buckets->unread = unread;
    batch->n = n;
    return bytes;
}

void mpwc_buckets_next(MpwcBuckets *buckets, MpwcSorted *batch)
{
    const MpwcChain *chain = reach_records(buckets);
    batch->n = 0;
    if (chain == NULL)
        return;
    size_t bytes =
        (buckets->index.n > 0 ? give_entries : give_link)(buckets, chain->omitted, batch);
    if (chain->omitted > 0)
        prepend(mpwc_splitters_stem(buckets->splitters, buckets->position), batch->records,
                batch->n, mpwc_buffer_reserve(&buckets->words, bytes));
}
