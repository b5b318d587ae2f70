/* A string sample sort (after Bingmann and Sanders), over keys of seven bytes.
 *
 * Each step takes a group, skips the bytes that all its words share, orders it by the next key, and
 * queues the groups that tie. Most groups are tiny, and a loop of unforeseen length would cost more
 * than their sorting. So they are queued by size, and each size has code without branches.
 *
 * The including kernel first defines VECTOR_BYTES, and:
 *
 *   Column                     a vector of bytes, at most MPWC_PADDING
 *   zeros_in_front(column)     how many of its bytes come before the first that is not zero
 *   descend(node, pivot, key)  2 * node + (pivot < *key) */
#pragma once

#include "kernel/kernel.h"

#define KEY_BYTES   7
#define SIGN_BIT    ((uint64_t)1 << 63)
#define LARGE_QUEUE (MPWC_SORT_QUEUES - 1)
#define SMALL_GROUP ((size_t)1 << LARGE_QUEUE)

/* A large group gets about a pivot for this many entries, in a tree of so many levels. */
#define ENTRIES_A_PIVOT 16
#define FEWEST_LEVELS   4
#define MOST_LEVELS     8
#define MOST_PIVOTS     ((size_t)1 << MOST_LEVELS)

/* Keys that descend the tree side by side: as many as x86-64 has registers for. */
#define ABREAST 12

typedef struct {
    const uint8_t **entries;
    bool *same;
    MpwcSortGroup *ends[MPWC_SORT_QUEUES];
} Sorting;

/* Queues the group if `wanted`, which it can only be with two entries or more. */
MPWC_INLINE void queue_group(Sorting *sorting, MpwcSortGroup group, bool wanted)
{
    size_t queue = 31 - (size_t)__builtin_clz((group.n - 1) | 1);
    queue = MIN(queue, LARGE_QUEUE);
    *sorting->ends[queue] = group;
    sorting->ends[queue] += wanted;
}

MPWC_INLINE MpwcBytes word_of(const uint8_t *entry)
{
    return mpwc_record_decode(entry).word;
}

#define KEEP(n) (~(UINT64_MAX >> 8 * (n)))

/* Seven bytes of the word from `depth`, then how many are left, up to 8. Keys are signed because
 * AVX2 compares no others. */
MPWC_INLINE int64_t sort_key(MpwcBytes word, size_t depth)
{
    static const struct {
        uint64_t keep, flip;
    } forms[] = {{KEEP(0), SIGN_BIT | 0}, {KEEP(1), SIGN_BIT | 1}, {KEEP(2), SIGN_BIT | 2},
                 {KEEP(3), SIGN_BIT | 3}, {KEEP(4), SIGN_BIT | 4}, {KEEP(5), SIGN_BIT | 5},
                 {KEEP(6), SIGN_BIT | 6}, {KEEP(7), SIGN_BIT | 7}, {KEEP(7), SIGN_BIT | 8}};
    size_t left = MIN(word.size - depth, KEY_BYTES + 1);
    uint64_t bytes;
    memcpy(&bytes, word.data + depth, sizeof bytes);
    return (int64_t)((GUINT64_FROM_BE(bytes) & forms[left].keep) ^ forms[left].flip);
}

MPWC_INLINE bool word_goes_on(int64_t key)
{
    return (key & (KEY_BYTES + 1)) != 0;
}

/* The length of the prefix that n words share, which is at least `depth`. */
MPWC_INLINE size_t shared_prefix(const uint8_t *const *entries, size_t n, size_t depth)
{
    const MpwcBytes first = word_of(entries[0]);
    for (;; depth += sizeof(Column)) {
        Column model, column, difference = {0};
        memcpy(&model, first.data + depth, sizeof model);
        size_t shortest = first.size;
        for (size_t i = 1; i < n; i++) {
            MpwcBytes word = word_of(entries[i]);
            memcpy(&column, word.data + depth, sizeof column);
            difference |= column ^ model;
            shortest = MIN(shortest, word.size);
        }
        size_t shared = zeros_in_front(&difference);
        shared = MIN(shared, shortest - depth);
        if (G_LIKELY(shared < sizeof(Column)))
            return depth + shared;
    }
}

/* For each of n keys, how many of them are smaller. n is a power of two, and both arrays have
 * room for a vector. */
MPWC_INLINE void count_smaller(const int64_t *keys, size_t n, int64_t *smaller)
{
    typedef int64_t Keys __attribute__((vector_size(VECTOR_BYTES)));
    const size_t width = sizeof(Keys) / sizeof *keys, vectors = CLAMP(n / width, 1, 4);
    for (size_t first = 0; first < n; first += vectors * width) {
        Keys own[4], counts[4] = {0};
        for (size_t v = 0; v < vectors; v++)
            memcpy(&own[v], keys + first + v * width, sizeof(Keys));
        for (size_t j = 0; j < n; j++) {
            for (size_t v = 0; v < vectors; v++)
                counts[v] -= keys[j] < own[v];
        }
        for (size_t v = 0; v < vectors; v++)
            memcpy(smaller + first + v * width, &counts[v], sizeof(Keys));
    }
}

MPWC_INLINE void sort_pair(Sorting *sorting, MpwcSortGroup group)
{
    const uint8_t **entries = sorting->entries + group.begin, *pair[] = {entries[0], entries[1]};
    size_t depth = shared_prefix(pair, 2, group.depth);
    int64_t first = sort_key(word_of(pair[0]), depth), second = sort_key(word_of(pair[1]), depth);
    entries[0] = pair[first > second];
    entries[1] = pair[first <= second];
    sorting->same[group.begin + 1] = first == second;
}

/* One step for a group of more than half of `slots` entries. */
MPWC_INLINE void sort_small(Sorting *sorting, MpwcSortGroup group, const size_t slots)
{
    const uint8_t **entries = sorting->entries + group.begin, *own[SMALL_GROUP];
    bool *same = sorting->same + group.begin;
    int64_t keys[SMALL_GROUP], smaller[SMALL_GROUP];
    uint8_t equal[SMALL_GROUP];
    for (size_t i = 0; i < slots; i++)
        own[i] = entries[i <= slots / 2 || i < group.n ? i : 0];
    size_t depth = shared_prefix(own, slots, group.depth);
    for (size_t i = 0; i < slots; i++) {
        int64_t key = sort_key(word_of(own[i]), depth);
        keys[i] = i <= slots / 2 || i < group.n ? key : INT64_MAX;
    }
    count_smaller(keys, slots, smaller);

    /* The spare slots come last, and put back what follows the group. */
    for (size_t i = slots / 2 + 1; i < slots; i++)
        own[i] = entries[i];
    bool after[SMALL_GROUP / 2];
    memcpy(after, same + group.n, slots / 2);
    memset(equal, 0, slots);
    uint64_t tied = 0;
    for (size_t i = 0; i < slots; i++) {
        size_t first = (size_t)smaller[i], earlier = equal[first]++;
        entries[first + earlier] = own[i];
        same[first + earlier] = earlier > 0;
        tied |= (uint64_t)((earlier > 0) & word_goes_on(keys[i])) << first;
    }
    memcpy(same + group.n, after, slots / 2);
    tied &= UINT64_MAX >> (64 - group.n);

    for (size_t i = 0; slots <= 8 ? i < slots / 2 : tied != 0; i++, tied &= tied - 1) {
        uint32_t first = (uint32_t)__builtin_ctzll(tied | (uint64_t)1 << (slots - 1));
        queue_group(sorting,
                    (MpwcSortGroup){group.begin + first, equal[first], (uint32_t)depth + KEY_BYTES},
                    tied != 0);
    }
}

/* Sorts a sample of the keys into `pivots`, whose last is then larger than any key. */
MPWC_INLINE void choose_pivots(const int64_t *keys, size_t n, int64_t *pivots, size_t n_pivots)
{
    int64_t sample[MOST_PIVOTS], smaller[MOST_PIVOTS];
    uint8_t equal[MOST_PIVOTS] = {0};
    const size_t stride = n / n_pivots;
    for (size_t i = 0; i < n_pivots; i++)
        sample[i] = keys[i * stride];
    sample[0] = INT64_MAX;
    count_smaller(sample, n_pivots, smaller);
    for (size_t i = 0; i < n_pivots; i++)
        pivots[smaller[i] + equal[smaller[i]]++] = sample[i];
}

/* Bin 2p is for the keys just below pivot p, and bin 2p + 1 for those that equal it. */
MPWC_INLINE void find_bins(const int64_t *keys, size_t n, const int64_t *pivots, unsigned levels,
                           uint16_t *bins)
{
    const size_t leaves = (size_t)1 << levels;
    uint64_t tree[MOST_PIVOTS];
    for (size_t p = 1; p < leaves; p++)
        tree[(leaves + p) >> (__builtin_ctzll(p) + 1)] = (uint64_t)pivots[p - 1] ^ SIGN_BIT;
    for (size_t first = 0; first < n; first += ABREAST) {
        size_t nodes[ABREAST];
        uint64_t own[ABREAST];
        for (size_t i = 0; i < ABREAST; i++)
            own[i] = (uint64_t)keys[first + i] ^ SIGN_BIT;
        for (size_t i = 0; i < ABREAST; i++)
            nodes[i] = 1;
        for (unsigned level = 0; level < levels; level++) {
            for (size_t i = 0; i < ABREAST; i++)
                nodes[i] = descend(nodes[i], tree[nodes[i]], &own[i]);
        }
        for (size_t i = 0; i < ABREAST; i++) {
            size_t p = nodes[i] - leaves;
            bins[first + i] = (uint16_t)(2 * p + (pivots[p] == keys[first + i]));
        }
    }
}

/* Turns the bins' sizes into their places in the group, and queues those that need more steps. */
MPWC_INLINE void queue_bins(Sorting *sorting, MpwcSortGroup group, const int64_t *pivots,
                            uint32_t *sizes, size_t n_bins, unsigned grain)
{
    for (uint32_t bin = 0, place = 0; bin < n_bins; bin++) {
        /* A bin's words share what its bounds share. */
        int64_t low = bin > 0 ? pivots[(bin - 1) / 2] : INT64_MIN, high = pivots[bin / 2];
        uint32_t shared = (uint32_t)__builtin_clzll((uint64_t)(low ^ high) | 0xFF) / 8;
        MpwcSortGroup part = {group.begin + place, sizes[bin],
                              group.depth + MIN(shared, (uint8_t)low)};
        bool settled = (bin % 2 == 1) & !word_goes_on(high);
        bool wanted = ((part.begin - 1) ^ (part.begin + part.n - 1)) >> grain != 0;
        queue_group(sorting, part, (part.n > 1) & !settled & wanted);
        sorting->same[part.begin] = false;
        sizes[bin] = place;
        place += part.n;
    }
}

/* One step for a group of more than SMALL_GROUP entries. */
static void sort_large(const MpwcSortIndex *index, Sorting *sorting, MpwcSortGroup group,
                       unsigned grain)
{
    const uint8_t **entries = sorting->entries + group.begin, **moved = index->moved;
    const size_t n = group.n;
    /* Skipping costs a pass, which only pays if a few of the words promise some bytes. */
    const uint8_t *const few[] = {entries[0], entries[n / 3], entries[n / 3 * 2], entries[n - 1]};
    if (shared_prefix(few, G_N_ELEMENTS(few), group.depth) > group.depth + 1)
        group.depth = (uint32_t)shared_prefix(entries, n, group.depth);
    int64_t *keys = index->keys, pivots[MOST_PIVOTS];
#pragma GCC unroll 2
    for (size_t i = 0; i < n; i++)
        keys[i] = sort_key(word_of(entries[i]), group.depth);

    const unsigned levels = CLAMP(g_bit_storage(n / ENTRIES_A_PIVOT), FEWEST_LEVELS, MOST_LEVELS);
    const size_t n_bins = (size_t)2 << levels;
    uint16_t *bins = index->bins;
    choose_pivots(keys, n, pivots, n_bins / 2);
    find_bins(keys, n, pivots, levels, bins);

    uint32_t places[2 * MOST_PIVOTS];
    memset(places, 0, n_bins * sizeof *places);
    for (size_t i = 0; i < n; i++)
        places[bins[i]]++;
    queue_bins(sorting, group, pivots, places, n_bins, grain);
    memcpy(moved, entries, n * sizeof *moved);
    for (size_t i = 0; i < n; i++)
        entries[places[bins[i]]++] = moved[i];
}

/* Empties the queue of groups of up to `slots` entries, which only feeds itself and smaller ones.
 */
MPWC_INLINE void sort_queue(const MpwcSortIndex *index, Sorting *sorting, const size_t slots)
{
    const size_t queue = (size_t)__builtin_ctzll(slots) - 1;
    for (const MpwcSortGroup *group = index->queues[queue]; group < sorting->ends[queue]; group++) {
        if (slots == 2)
            sort_pair(sorting, *group);
        else
            sort_small(sorting, *group, slots);
    }
}

/* Every step divides its group or settles it, so no queue ever gets more than n. */
static void sort(const MpwcSortIndex *index, unsigned grain)
{
    Sorting sorting = {index->entries, index->same};
    memcpy(sorting.ends, index->queues, sizeof sorting.ends);
    /* Until a step tells them apart, neighbours count as the same. */
    memset(index->same, true, index->n);
    index->same[0] = false;
    queue_group(&sorting, (MpwcSortGroup){0, (uint32_t)index->n, 0}, index->n > 1);
    while (sorting.ends[LARGE_QUEUE] > index->queues[LARGE_QUEUE])
        sort_large(index, &sorting, *--sorting.ends[LARGE_QUEUE], grain);
    sort_queue(index, &sorting, 64);
    sort_queue(index, &sorting, 32);
    sort_queue(index, &sorting, 16);
    sort_queue(index, &sorting, 8);
    sort_queue(index, &sorting, 4);
    sort_queue(index, &sorting, 2);
}
