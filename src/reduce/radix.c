#include "reduce/radix.h"

/* Up to here, comparing every pair without a branch is faster than another radix pass. */
#define SMALL ((size_t)32)
/* From here, a pass takes two bytes at once: text fills only a few thousand of the buckets. */
#define LARGE ((size_t)1 << 16)
/* Up to here, a range's records fit the second-level cache, and are fetched all at once. */
#define WARM           ((size_t)1024)
#define PREFETCH_AHEAD ((size_t)24)

/* The depth of keys that are major keys, not bytes of the word. */
#define MAJOR UINT32_MAX

/* Entries that agree in all that comes before their keys. */
typedef struct {
    size_t begin, n;
    uint32_t depth;
    bool in_scratch;
    bool warm;
} Range;

struct MpwcRadix {
    const uint8_t *records;
    MpwcEntry *entries, *scratch;
    size_t n;
    MpwcBuffer pending; /* a stack of Range, leftmost on top */
    uint32_t *buckets;
};

static void push(MpwcRadix *radix, Range range)
{
    memcpy(mpwc_buffer_reserve(&radix->pending, sizeof range), &range, sizeof range);
    radix->pending.size += sizeof range;
}

MpwcRadix *mpwc_radix_new(const uint8_t *records, MpwcEntry *entries, MpwcEntry *scratch, size_t n,
                          bool keys_are_major)
{
    g_assert(n <= UINT32_MAX);
    MpwcRadix *radix = g_new(MpwcRadix, 1);
    *radix = (MpwcRadix){records, entries, scratch, n, .buckets = g_new(uint32_t, LARGE)};
    if (n > 1)
        push(radix, (Range){.n = n, .depth = keys_are_major ? MAJOR : 0});
    return radix;
}

void mpwc_radix_free(MpwcRadix *radix)
{
    mpwc_buffer_clear(&radix->pending);
    g_free(radix->buckets);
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
    uint64_t first = mpwc_radix_key(word_of(radix, entries[0]), depth), bits = 0;
    entries[0].key = first;
    for (size_t i = 1; i < n; i++) {
        if (i + PREFETCH_AHEAD < n)
            __builtin_prefetch(radix->records + entries[i + PREFETCH_AHEAD].place);
        entries[i].key = mpwc_radix_key(word_of(radix, entries[i]), depth);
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
    return depth != MAJOR && (key & 0xFF) <= MPWC_KEY_BYTES;
}

/* For entries with equal keys: loads the next keys that differ, and returns their differing bits.
 * If there are none, marks the words as the same and returns 0. */
MPWC_INLINE uint64_t deepen(const MpwcRadix *radix, MpwcEntry *entries, size_t n, uint32_t *depth)
{
    for (bool again = false; !key_ends_word(entries[0].key, *depth); again = true) {
        *depth = *depth == MAJOR ? 0 : *depth + MPWC_KEY_BYTES;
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

/* Sorts up to SMALL entries, completely, from `from` into `to`, which may be the same. */
static void sort_small(const MpwcRadix *radix, const MpwcEntry *from, MpwcEntry *to, size_t n,
                       uint32_t depth)
{
    uint64_t keys[SMALL], places[SMALL];
    uint8_t equal[SMALL] = {0};
    for (size_t i = 0; i < n; i++) {
        keys[i] = from[i].key;
        places[i] = from[i].place;
    }
    uint32_t tied = 0;
    for (size_t i = 0; i < n; i++) {
        size_t below = 0;
        for (size_t j = 0; j < n; j++)
            below += keys[j] < keys[i];
        size_t earlier = equal[below]++;
        tied |= (uint32_t)(earlier > 0) << below;
        to[below + earlier] = (MpwcEntry){keys[i], places[i]};
    }
    for (; tied != 0; tied &= tied - 1) {
        size_t first = (size_t)__builtin_ctz(tied);
        uint32_t deeper = depth;
        if (deepen(radix, to + first, equal[first], &deeper) != 0)
            sort_small(radix, to + first, to + first, equal[first], deeper);
    }
}

/* Deals the range into buckets by its highest differing bits, and queues the buckets. */
static void split(MpwcRadix *radix, Range range, uint64_t differing)
{
    const MpwcEntry *from = (range.in_scratch ? radix->scratch : radix->entries) + range.begin;
    MpwcEntry *to = (range.in_scratch ? radix->entries : radix->scratch) + range.begin;
    unsigned top = g_bit_storage(differing), bits = range.n >= LARGE ? 15 : 8;
    unsigned shift = top > bits ? top - bits : 0;
    size_t mask = ((size_t)1 << MIN(top, bits)) - 1;

    uint32_t *buckets = radix->buckets;
    memset(buckets, 0, (mask + 1) * sizeof *buckets);
    for (size_t i = 0; i < range.n; i++)
        buckets[from[i].key >> shift & mask]++;

    /* Listing the sizes here spares a second, unpredictable walk over the empty buckets. */
    uint32_t *sizes = buckets + mask + 1, start = 0;
    size_t used = 0;
    for (size_t b = 0; b <= mask; b++) {
        uint32_t size = buckets[b];
        sizes[used] = size;
        used += size != 0;
        buckets[b] = start;
        start += size;
    }
    for (size_t i = 0; i < range.n; i++)
        to[buckets[from[i].key >> shift & mask]++] = from[i];

    range.in_scratch = !range.in_scratch;
    range.begin += range.n;
    while (used-- > 0) {
        range.n = sizes[used];
        range.begin -= range.n;
        push(radix, range);
    }
}

static void sort_range(MpwcRadix *radix, Range range)
{
    MpwcEntry *final = radix->entries + range.begin;
    MpwcEntry *entries = range.in_scratch ? radix->scratch + range.begin : final;
    if (!range.warm && range.n <= WARM) {
        for (size_t i = 0; i < range.n; i++) {
            __builtin_prefetch(radix->records + entries[i].place, 0, 2);
            __builtin_prefetch(radix->records + entries[i].place + 31, 0, 2);
        }
        range.warm = true;
    }
    if (range.n == 1) {
        *final = *entries;
        return;
    }
    if (range.n <= SMALL) {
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
