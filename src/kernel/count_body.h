/* Counting in flat tables. The including kernel first defines is_zero(lane). It may define
 * NARROW_BY_8, and these two for eight words at once in a table of one-lane keys:
 *
 *   locate_8(table, text, extents, keys, homes)   does what locate() does, but for the prefetch
 *   match_8(slots, keys)                          a bit for each slot that holds its key
 *
 * A batch goes through loops that have no branch to mispredict: make the keys and prefetch their
 * home slots; count the words that are at home; search on for the rest, all abreast.
 * `lanes` and `mode` are constants wherever these functions are inlined. */
#pragma once

#include "kernel/flat_body.h"
#include "kernel/scan_body.h"

/* Keys are made this many lanes at a time, so that they and their slots stay in cache. */
#define STEP_LANES ((size_t)4096)

/* With fewer words than this, their slots are in cache anyway. */
#define CACHED_WORDS 32768

/* The most words that one step brings to their home slots. */
#define MOST_FREQUENT ((size_t)64)

/* Masks the key of a word that is too long. It can match no slot: a stored key starts with a byte
 * that is not zero, and a free one is all zero. */
static const uint8_t too_long_mask[MPWC_FLAT_WIDEST] = {0, 0xFF};

/* Part of a batch on its way through the loops. */
typedef struct {
    _Alignas(64) MpwcLane keys[STEP_LANES];
    _Alignas(64) uint8_t *homes[STEP_LANES];
    uint8_t hits[STEP_LANES / 8];     /* a bit for each word that was at home */
    uint32_t missed[STEP_LANES + 64]; /* the words that are yet to be counted, in order */
} Step;

MPWC_INLINE bool holds(const uint8_t *slot, const MpwcLane *key, size_t lanes)
{
    MpwcLane difference = {0};
    for (size_t j = 0; j < lanes; j++)
        difference |= key_of(slot)[j] ^ key[j];
    return is_zero(difference);
}

MPWC_INLINE void prefetch_slot(const uint8_t *slot, size_t lanes)
{
    for (size_t at = 0; at < slot_size(lanes); at += 64)
        __builtin_prefetch(slot + at, 0, 3);
}

/* Makes a word's key, and finds its home. The table is a copy, which no store can alias. */
MPWC_INLINE void locate(const MpwcFlat *table, const MpwcBatch *words, size_t i, Step *step,
                        size_t lanes)
{
    const MpwcBytes word = mpwc_batch_word(words, i);
    const uint8_t *keep = mpwc_mask_ramp + MPWC_PADDING - MIN(word.size, MPWC_PADDING);
    keep = word.size <= lanes * LANE ? keep : too_long_mask;
    MpwcLane *key = step->keys + i * lanes;
    for (size_t j = 0; j < lanes; j++)
        key[j] = (mpwc_lane_load(word.data + j * LANE) ^ '\n') & mpwc_lane_load(keep + j * LANE);
    uint8_t *home = table->slots + (hash_key(key, lanes, table->seed) & offset_mask(table, lanes));
    step->homes[i] = home;
    prefetch_slot(home, lanes);
}

MPWC_INLINE void count_word(MpwcFlat *table, uint8_t *slot, const MpwcBatch *words, size_t i,
                            bool hit, size_t lanes, MpwcCountMode mode)
{
    uint64_t value = mode == MPWC_COUNT_EACH ? 0 : words->values[i];
    if (G_UNLIKELY(mpwc_counter_add(counter_of(slot, lanes), mode, value, hit)))
        table->overflowed = mpwc_batch_word(words, i);
}

/* Counts the one-lane words from `first`, a multiple of 8, that are at home. Under MPWC_COUNT_EACH
 * the others add 1 to their homes too, which costs less than asking: see list_misses(). */
MPWC_INLINE void count_at_home(MpwcFlat *table, const MpwcBatch *words, size_t first, Step *step,
                               MpwcCountMode mode)
{
    for (; first < words->n; first += 8) {
        unsigned hits = 0;
        const size_t n = MIN(words->n - first, 8);
#pragma GCC unroll 8
        for (size_t i = 0; i < n; i++) {
            uint8_t *home = step->homes[first + i];
            bool hit = holds(home, step->keys + first + i, 1);
            count_word(table, home, words, first + i, hit || mode == MPWC_COUNT_EACH, 1, mode);
            hits |= (unsigned)hit << i;
        }
        step->hits[first / 8] = (uint8_t)hits;
    }
}

#ifdef NARROW_BY_8
MPWC_INLINE void count_8_at_home(Step *step, size_t first)
{
    /* As volatile, each is loaded into an integer register, and not out of a vector. */
    uint8_t *const volatile *from = step->homes + first;
    uint8_t *homes[8];
    for (size_t i = 0; i < 8; i++)
        homes[i] = from[i];
    step->hits[first / 8] = match_8(homes, step->keys + first);
    for (size_t i = 0; i < 8; i++)
        counter_of(homes[i], 1)->count++;
}

/* locate() for the first n words, a multiple of 8, and count_at_home() under MPWC_COUNT_EACH. One
 * is bound by arithmetic and the other by loads, so they share a loop, some words apart. The table
 * is a copy, which no store can alias. */
MPWC_INLINE void add_by_8(const MpwcFlat table, const MpwcBatch *words, size_t n, Step *step,
                          MpwcCountMode mode, bool cached)
{
    const size_t prefetch_lag = 16, count_lag = cached ? 32 : 512;
    for (size_t i = 0; i < n + count_lag; i += 8) {
        if (G_LIKELY(i < n)) {
            locate_8(&table, words->text, words->extents + i, step->keys + i, step->homes + i);
            /* The text of the next scan. */
            const uint8_t *coming = words->text + words->extents[i].start + MPWC_SCAN_BYTES;
            __builtin_prefetch(coming, 0, 2);
            __builtin_prefetch(coming + 64, 0, 2);
        }
        if (!cached && G_LIKELY(i - prefetch_lag < n)) {
            for (size_t j = 0; j < 8; j++)
                prefetch_slot(step->homes[i - prefetch_lag + j], 1);
        }
        if (mode == MPWC_COUNT_EACH && G_LIKELY(i >= count_lag))
            count_8_at_home(step, i - count_lag);
    }
}
#endif

/* Lists the one-lane words that were not at home, takes back what they added there, and returns how
 * many they are. */
MPWC_INLINE size_t list_misses(Step *step, size_t n, MpwcCountMode mode)
{
    const size_t few = 4;
    size_t misses = 0;
    for (uint32_t base = 0; base < n; base += 64) {
        uint64_t hits;
        memcpy(&hits, step->hits + base / 8, sizeof hits);
        uint64_t bits = ~GUINT64_FROM_LE(hits) & low_bits(n - base);
        uint32_t *to = step->missed + misses;
        misses += count_bits(bits);
        if (count_bits(bits) > few) {
            write_offsets(to, bits, base);
            continue;
        }
        for (size_t i = 0; i < few; i++, bits &= bits - 1)
            to[i] = base + (uint32_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
    }
    for (size_t m = 0; mode == MPWC_COUNT_EACH && m < misses; m++)
        counter_of(step->homes[step->missed[m]], 1)->count--;
    return misses;
}

/* Most short words are at home. Counts those, and returns how many are left in `missed`. */
MPWC_INLINE size_t begin_narrow(MpwcFlat *table, const MpwcBatch *words, Step *step,
                                MpwcCountMode mode)
{
    size_t done = 0;
#ifdef NARROW_BY_8
    done = words->n / 8 * 8;
    if (table->used <= CACHED_WORDS)
        add_by_8(*table, words, done, step, mode, true);
    else
        add_by_8(*table, words, done, step, mode, false);
#endif
    const MpwcFlat copy = *table;
    for (size_t i = done; i < words->n; i++)
        locate(&copy, words, i, step, 1);
    count_at_home(table, words, mode == MPWC_COUNT_EACH ? done : 0, step, mode);
    return list_misses(step, words->n, mode);
}

/* Most long words are new, so all are left to the search. */
MPWC_INLINE size_t begin_wide(const MpwcBatch *words, Step *step)
{
    for (uint32_t i = 0; i < words->n; i++)
        step->missed[i] = i;
    return words->n;
}

/* Moves the misses that are too long to `longer`, and returns how many are left. */
MPWC_INLINE size_t set_aside(const MpwcBatch *words, Step *step, size_t misses,
                             MpwcWordList *longer, size_t lanes, MpwcCountMode mode)
{
    size_t fitting = 0, too_long = longer->n;
    for (size_t m = 0; m < misses; m++) {
        uint32_t i = step->missed[m];
        bool fits = mpwc_batch_word(words, i).size <= lanes * LANE;
        step->missed[fitting] = i;
        fitting += fits;
        longer->extents[too_long] = words->extents[i];
        if (mode != MPWC_COUNT_EACH)
            longer->values[too_long] = words->values[i];
        too_long += !fits;
    }
    longer->n = too_long;
    return fitting;
}

/* A word that is far more frequent than the one in its home slot takes that slot. The other stays
 * within reach, as every slot between the two is full. */
MPWC_INLINE void bring_home(uint8_t *slot, uint8_t *home, size_t lanes)
{
    uint8_t frequent[MPWC_FLAT_WIDEST + sizeof(MpwcCounter)];
    memcpy(frequent, slot, slot_size(lanes));
    memcpy(slot, home, slot_size(lanes));
    memcpy(home, frequent, slot_size(lanes));
}

/* Stores the key if the slot is free. Returns whether the slot then holds it. */
MPWC_INLINE bool claim(uint8_t *slot, const MpwcLane *key, size_t *used, size_t lanes)
{
    const bool is_free = slot[0] == 0;
    const MpwcLane all_if_free = mpwc_lane_load(mpwc_mask_ramp + MPWC_PADDING - LANE * is_free);
    MpwcLane difference = {0};
    for (size_t j = 0; j < lanes; j++) {
        const MpwcLane stored = key_of(slot)[j] | (key[j] & all_if_free);
        mpwc_lane_store(slot + j * LANE, stored);
        difference |= stored ^ key[j];
    }
    *used += is_free;
    return is_zero(difference);
}

/* Counts the n missed words. Each round takes all that are left one slot further, so the copies of
 * a word keep their order. No word moves until the last round is over. */
MPWC_INLINE void search(MpwcFlat *table, const MpwcBatch *words, Step *step, size_t n, size_t lanes,
                        MpwcCountMode mode)
{
    uint8_t *const slots = table->slots;
    const size_t mask = offset_mask(table, lanes), next_line = MAX(slot_size(lanes), 64);
    struct {
        size_t word;
        uint8_t *slot;
    } frequent[MOST_FREQUENT];
    size_t n_frequent = 0, used = table->used;
    for (size_t distance = 0; n > 0; distance += slot_size(lanes)) {
        size_t left = 0;
        for (size_t m = 0; m < n; m++) {
            const uint32_t i = step->missed[m];
            uint8_t *home = step->homes[i];
            uint8_t *slot = slots + (((size_t)(home - slots) + distance) & mask);
            const bool hit = claim(slot, step->keys + i * lanes, &used, lanes);
            count_word(table, slot, words, i, hit, lanes, mode);
            step->missed[left] = i;
            left += !hit;
            prefetch_slot(slot + (next_line & -(size_t)!hit), lanes);
            const uint64_t count = counter_of(slot, lanes)->count & -(uint64_t)hit;
            if (distance > 0 && G_UNLIKELY(count / 2 > counter_of(home, lanes)->count) &&
                n_frequent < MOST_FREQUENT) {
                frequent[n_frequent].word = i;
                frequent[n_frequent++].slot = slot;
            }
        }
        n = left;
    }
    table->used = used;
    for (size_t f = 0; f < n_frequent; f++) {
        if (holds(frequent[f].slot, step->keys + frequent[f].word * lanes, lanes))
            bring_home(frequent[f].slot, step->homes[frequent[f].word], lanes);
    }
}

MPWC_INLINE void add_step(MpwcFlat *table, MpwcBatch words, MpwcWordList *longer, size_t lanes,
                          MpwcCountMode mode)
{
    Step step;
    size_t misses =
        lanes == 1 ? begin_narrow(table, &words, &step, mode) : begin_wide(&words, &step);
    misses = set_aside(&words, &step, misses, longer, lanes, mode);
    /* A wide key is costly, so only the words that fit get one. */
    const MpwcFlat copy = *table;
    for (size_t m = 0; lanes > 1 && m < misses; m++)
        locate(&copy, &words, step.missed[m], &step, lanes);
    search(table, &words, &step, misses, lanes, mode);
}

MPWC_INLINE void add_lanes(MpwcFlat *table, const MpwcBatch *words, MpwcWordList *longer,
                           size_t lanes)
{
    longer->n = 0;
    for (size_t first = 0; first < words->n; first += STEP_LANES / lanes) {
        MpwcBatch some = {words->text, words->extents + first,
                          table->mode == MPWC_COUNT_EACH ? NULL : words->values + first,
                          MIN(words->n - first, STEP_LANES / lanes)};
        if (table->mode == MPWC_COUNT_EACH)
            add_step(table, some, longer, lanes, MPWC_COUNT_EACH);
        else if (table->mode == MPWC_COUNT_WEIGHTED)
            add_step(table, some, longer, lanes, MPWC_COUNT_WEIGHTED);
        else
            add_step(table, some, longer, lanes, MPWC_COUNT_ONCE);
    }
}

static void flat_add(MpwcFlat *table, const MpwcBatch *words, MpwcWordList *longer)
{
    WITH_LANES(table, add_lanes, table, words, longer);
}
