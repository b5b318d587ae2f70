#include "reduce/radix.h"

#include "base/pages.h"

#define KEY_BYTES 7

/* From this many entries, a pass takes two bytes at once: text fills only a few thousand of the
 * buckets. */
#define LARGE_BITS 16
#define LARGE      ((size_t)1 << LARGE_BITS)
/* Up to here, a range's records fit the second-level cache, and are fetched all at once. */
#define WARM           ((size_t)4096)
#define PREFETCH_AHEAD ((size_t)64)

/* The depth of keys that are major keys, not bytes of the word. */
#define MAJOR UINT32_MAX

/* Entries that agree in all that comes before their keys. */
typedef struct {
    uint32_t begin, n;
    uint32_t
        base; /* the entry that scratch starts at: each first bucket uses the same, warm part */
    uint32_t depth;
    bool in_scratch;
    bool warm;
} Range;

struct MpwcRadix {
    const MpwcOrder *order;
    const uint8_t *records;
    size_t n;
    MpwcPages entries, scratch;
    MpwcBuffer pending; /* a stack of Range, leftmost on top */
    uint32_t buckets[2 * LARGE];
};

static MpwcEntry *entries_of(const MpwcRadix *radix, Range range, bool in_scratch)
{
    return in_scratch ? (MpwcEntry *)(void *)radix->scratch.data + (range.begin - range.base)
                      : (MpwcEntry *)(void *)radix->entries.data + range.begin;
}

const MpwcEntry *mpwc_radix_entries(const MpwcRadix *radix)
{
    return entries_of(radix, (Range){0}, false);
}

/* Seven bytes of the word from `depth`, and how many bytes are left, up to 8. */
MPWC_INLINE uint64_t word_key(MpwcBytes word, size_t depth)
{
    size_t left = MIN(word.size - depth, KEY_BYTES + 1);
    return (mpwc_load_prefix(word.data + depth, left) & ~(uint64_t)0xFF) | left;
}

/* Turns the sizes of n buckets into their starts, and queues those that are not empty. */
MPWC_INLINE void queue_buckets(MpwcRadix *radix, Range range, size_t n, bool first)
{
    /* Listing the sizes here spares an unpredictable walk over the empty buckets. */
    uint32_t *buckets = radix->buckets, *sizes = buckets + n, start = 0;
    size_t used = 0;
    for (size_t b = 0; b < n; b++) {
        uint32_t size = buckets[b];
        sizes[used] = size;
        used += size != 0;
        buckets[b] = start;
        start += size;
    }
    Range *top = (Range *)(void *)mpwc_buffer_reserve(&radix->pending, used * sizeof range);
    radix->pending.size += used * sizeof range;
    for (range.begin += range.n; used-- > 0; *top++ = range) {
        range.n = sizes[used];
        range.begin -= range.n;
        range.base = first ? range.begin : range.base;
    }
}

/* Parts and counts are mostly small numbers, each of which gets a first bucket of its own. The
 * first and last buckets take all that lie outside. */
MPWC_INLINE bool has_small_majors(const MpwcOrder *order)
{
    return order->kind == MPWC_BY_PART || order->kind == MPWC_BY_COUNT;
}

MPWC_INLINE size_t small_bucket(const MpwcOrder *order, uint64_t major)
{
    uint64_t origin = order->kind == MPWC_BY_COUNT ? -(uint64_t)LARGE : 0;
    return MIN(major - MIN(major, origin), LARGE - 1);
}

/* Walks over the records: counts their first buckets or, if `to` is not NULL, deals them there. */
MPWC_INLINE void deal_records(MpwcRadix *radix, MpwcBytes encoded, size_t mask, MpwcEntry *to)
{
    const MpwcOrder order = *radix->order;
    while (encoded.size > 0) {
        MpwcRecord records[MPWC_RECORD_BATCH];
        uint64_t keys[MPWC_RECORD_BATCH], majors[MPWC_RECORD_BATCH], places[MPWC_RECORD_BATCH];
        size_t n = 0;
        for (const uint8_t *at = encoded.data;
             n < MPWC_RECORD_BATCH && mpwc_record_next(&encoded, &records[n]); at = encoded.data) {
            __builtin_prefetch(at + 4096, 0, 2);
            keys[n] = word_key(records[n].word, 0);
            places[n++] = (uint64_t)(at - radix->records);
        }
        if (order.kind != MPWC_BY_WORD)
            mpwc_order_majors(&order, records, n, majors);
        for (size_t i = 0; i < n; i++) {
            uint64_t key = order.kind == MPWC_BY_WORD ? keys[i] : majors[i];
            size_t bucket = (key >> (64 - LARGE_BITS)) * (mask + 1) >> LARGE_BITS;
            if (has_small_majors(&order)) {
                bucket = small_bucket(&order, key) & mask;
                key = bucket - 1 < LARGE - 2 ? keys[i] : key;
            }
            uint32_t at = radix->buckets[bucket]++;
            if (to != NULL) {
                __builtin_prefetch(to + at + 8, 1, 2);
                to[at] = (MpwcEntry){key, places[i]};
            }
        }
    }
}

/* Between the outer buckets the major key is settled, and the entries have keys of words. */
static void skip_settled_majors(MpwcRadix *radix)
{
    Range *range = (Range *)(void *)radix->pending.data;
    for (size_t n = radix->pending.size / sizeof *range; n > 0; n--, range++) {
        if (range->begin >= radix->buckets[1] && range->begin < radix->buckets[LARGE - 1])
            range->depth = 0;
    }
}

MpwcRadix *mpwc_radix_new(const MpwcOrder *order, MpwcBytes records, size_t n)
{
    g_assert(n <= UINT32_MAX);
    MpwcRadix *radix = g_malloc(sizeof *radix);
    radix->order = order;
    radix->records = records.data;
    radix->n = n;
    radix->entries = radix->scratch = (MpwcPages){0};
    radix->pending = (MpwcBuffer){0};
    mpwc_pages_reserve(&radix->entries, (n + 1) * sizeof(MpwcEntry));
    mpwc_pages_reserve(&radix->scratch, (n + 1) * sizeof(MpwcEntry));

    /* The first pass reads the records themselves, so that scratch is touched only as far as the
     * largest bucket. */
    size_t buckets = n >= LARGE ? LARGE : 1;
    /* Hashes fill every bucket, so fewer are enough to leave ranges that fit the cache. */
    while (order->kind == MPWC_BY_HASH && buckets > 1 && n / buckets < WARM * 3 / 8)
        buckets /= 2;
    memset(radix->buckets, 0, buckets * sizeof *radix->buckets);
    if (buckets > 1)
        deal_records(radix, records, buckets - 1, NULL);
    else
        radix->buckets[0] = (uint32_t)n;
    Range all = {.n = (uint32_t)n, .depth = order->kind == MPWC_BY_WORD ? 0 : MAJOR};
    queue_buckets(radix, all, buckets, true);
    if (buckets > 1 && has_small_majors(order))
        skip_settled_majors(radix);
    deal_records(radix, records, buckets - 1, entries_of(radix, all, false));
    return radix;
}

void mpwc_radix_free(MpwcRadix *radix)
{
    mpwc_pages_clear(&radix->entries);
    mpwc_pages_clear(&radix->scratch);
    mpwc_buffer_clear(&radix->pending);
    g_free(radix);
}

MPWC_INLINE MpwcBytes word_of(const MpwcRadix *radix, MpwcEntry entry)
{
    return mpwc_record_decode(radix->records + entry.place).word;
}

static uint64_t differing_bits(const MpwcEntry *entries, size_t n)
{
    uint64_t bits = 0;
    for (size_t i = 1; i < n; i++)
        bits |= entries[i].key ^ entries[0].key;
    return bits;
}

MPWC_INLINE uint64_t load_keys(const MpwcRadix *radix, MpwcEntry *entries, size_t n, size_t depth)
{
    uint64_t first = word_key(word_of(radix, entries[0]), depth), bits = 0;
    const size_t ahead = MIN(depth, 64);
    entries[0].key = first;
    for (size_t i = 1; i < n; i++) {
        if (i + PREFETCH_AHEAD < n)
            __builtin_prefetch(radix->records + entries[i + PREFETCH_AHEAD].place + ahead, 0, 2);
        entries[i].key = word_key(word_of(radix, entries[i]), depth);
        bits |= entries[i].key ^ first;
    }
    return bits;
}

/* The length of the prefix that all the words share, which is at least `depth`. */
static size_t shared_prefix(const MpwcRadix *radix, const MpwcEntry *entries, size_t n,
                            size_t depth)
{
    MpwcBytes first = word_of(radix, entries[0]);
    size_t shared = first.size;
    for (size_t i = 1; i < n && shared > depth; i++) {
        MpwcBytes word = word_of(radix, entries[i]);
        shared = MIN(shared, word.size);
        for (size_t at = depth; at < shared; at += sizeof(MpwcLane)) {
            MpwcLane difference = mpwc_lane_load(first.data + at) ^ mpwc_lane_load(word.data + at);
            if (mpwc_lane_any(difference))
                shared = MIN(shared, at + mpwc_lane_first(difference));
        }
    }
    return shared;
}

MPWC_INLINE bool key_ends_word(uint64_t key, uint32_t depth)
{
    return depth != MAJOR && (key & 0xFF) <= KEY_BYTES;
}

/* For entries with equal keys: loads the next keys that differ, and returns their differing bits.
 * If there are none, marks the words as the same and returns 0. */
MPWC_INLINE uint64_t deepen(const MpwcRadix *radix, MpwcEntry *entries, size_t n, uint32_t *depth)
{
    for (bool again = false; !key_ends_word(entries[0].key, *depth); again = true) {
        *depth = *depth == MAJOR ? 0 : *depth + KEY_BYTES;
        if (again)
            *depth = (uint32_t)shared_prefix(radix, entries, n, *depth);
        uint64_t bits = load_keys(radix, entries, n, *depth);
        if (bits != 0)
            return bits;
    }
    for (size_t i = 1; i < n; i++)
        entries[i].place |= MPWC_SAME_WORD;
    return 0;
}

/* Sorts up to MPWC_RANK_KEYS entries, completely, from `from` into `to`, which may be the same. */
static void sort_small(const MpwcRadix *radix, const MpwcEntry *from, MpwcEntry *to, size_t n,
                       uint32_t depth)
{
    if (n == 2 && from[0].key != from[1].key) {
        size_t swap = from[0].key > from[1].key;
        uint64_t places[] = {from[swap].place, from[1 - swap].place};
        to[0].place = places[0];
        to[1].place = places[1];
        return;
    }
    g_assert(n > 0);
    uint64_t keys[MPWC_RANK_KEYS], places[MPWC_RANK_KEYS], below[MPWC_RANK_KEYS];
    uint8_t equal[MPWC_RANK_KEYS] = {0};
    for (size_t i = 0; i < n; i++) {
        keys[i] = from[i].key;
        places[i] = from[i].place;
    }
    radix->order->kernel->rank(keys, n, below);
    uint64_t tied = 0;
    for (size_t i = 0; i < n; i++) {
        size_t earlier = equal[below[i]]++;
        tied |= (uint64_t)(earlier > 0) << below[i];
        to[below[i] + earlier] = (MpwcEntry){keys[i], places[i]};
    }
    for (; tied != 0; tied &= tied - 1) {
        size_t first = (size_t)__builtin_ctzll(tied);
        uint32_t deeper = depth;
        if (deepen(radix, to + first, equal[first], &deeper) != 0)
            sort_small(radix, to + first, to + first, equal[first], deeper);
    }
}

/* Deals the range into buckets by its highest differing bits, and queues the buckets. */
static void split(MpwcRadix *radix, Range range, uint64_t differing)
{
    const MpwcEntry *from = entries_of(radix, range, range.in_scratch);
    range.in_scratch = !range.in_scratch;
    MpwcEntry *to = entries_of(radix, range, range.in_scratch);
    unsigned top = g_bit_storage(differing);
    unsigned bits = MIN(top, range.n >= LARGE ? LARGE_BITS - 1 : 8), shift = top - bits;
    const size_t mask = ((size_t)1 << bits) - 1, n = range.n;

    uint32_t *buckets = radix->buckets;
    memset(buckets, 0, (mask + 1) * sizeof *buckets);
    for (size_t i = 0; i < n; i++)
        buckets[from[i].key >> shift & mask]++;
    queue_buckets(radix, range, mask + 1, false);
    for (size_t i = 0; i < n; i++)
        to[buckets[from[i].key >> shift & mask]++] = from[i];
}

static void sort_range(MpwcRadix *radix, Range range)
{
    MpwcEntry *entries = entries_of(radix, range, range.in_scratch);
    MpwcEntry *final = entries_of(radix, range, false);
    if (!range.warm && range.n <= WARM) {
        /* The reader's wide loads take two cache lines. */
        for (size_t i = 0; i < range.n; i++) {
            __builtin_prefetch(radix->records + entries[i].place, 0, 2);
            __builtin_prefetch(radix->records + entries[i].place + 64, 0, 2);
        }
        range.warm = true;
    }
    if (range.n == 1) {
        *final = *entries;
        return;
    }
    if (range.n <= MPWC_RANK_KEYS) {
        sort_small(radix, entries, final, range.n, range.depth);
        return;
    }
    uint64_t differing = differing_bits(entries, range.n);
    if (differing == 0)
        differing = deepen(radix, entries, range.n, &range.depth);
    if (differing != 0)
        split(radix, range, differing);
    else if (range.in_scratch)
        memcpy(final, entries, range.n * sizeof *final);
}

size_t mpwc_radix_advance(MpwcRadix *radix, size_t wanted)
{
    MpwcBuffer *pending = &radix->pending;
    while (pending->size > 0) {
        Range range;
        memcpy(&range, pending->data + pending->size - sizeof range, sizeof range);
        if (range.begin >= wanted)
            return range.begin;
        pending->size -= sizeof range;
        sort_range(radix, range);
    }
    return radix->n;
}
