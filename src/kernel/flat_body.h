/* Counting in flat tables. The including kernel first defines:
 *
 *   hash_key(key, lanes, seed)   64 well-mixed bits
 *   is_zero(lane)
 *   zero_bytes(lane)             how many of its bytes are zero
 *
 * and may define LOCATE_NARROW, a faster locate() for one-lane keys that says how many words it
 * did.
 *
 * A batch goes through separate loops, of which the first two have no branch to mispredict:
 * make the keys and prefetch their slots; count the words that sit in their home slot; insert or
 * search for the rest. `lanes` and `mode` are constants wherever these functions are inlined. */
#pragma once

#include "kernel/kernel.h"

#define LANE sizeof(MpwcLane)

/* Keys are made this many lanes at a time, so that they and their slots stay in cache. */
#define STEP_LANES ((size_t)1024)

/* Masks the key of a word that is too long. It can match no slot: a stored key starts with a byte
 * that is not zero, and a free one is all zero. */
static const uint8_t too_long_mask[MPWC_FLAT_WIDEST] = {0, 0xFF};

MPWC_INLINE size_t slot_size(size_t lanes)
{
    return lanes * LANE + sizeof(MpwcCounter);
}

MPWC_INLINE size_t offset_mask(const MpwcFlat *table, size_t lanes)
{
    return (table->capacity - 1) * slot_size(lanes);
}

MPWC_INLINE MpwcCounter *counter_of(uint8_t *slot, size_t lanes)
{
    return (MpwcCounter *)(void *)(slot + lanes * LANE);
}

MPWC_INLINE const MpwcLane *key_of(const uint8_t *slot)
{
    return (const MpwcLane *)(const void *)slot;
}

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
        __builtin_prefetch(slot + at, 0, 2);
}

MPWC_INLINE void locate(const MpwcFlat *table, const uint8_t *text, const MpwcSpan *spans, size_t n,
                        MpwcLane *keys, uint8_t **homes, size_t lanes)
{
    const MpwcLane seed[2] = {table->seed[0], table->seed[1]};
    uint8_t *slots = table->slots;
    const size_t mask = offset_mask(table, lanes);
    size_t i = 0;
#ifdef LOCATE_NARROW
    if (lanes == 1)
        i = LOCATE_NARROW(table, text, spans, n, keys, homes);
#endif
#pragma GCC unroll 2
    for (; i < n; i++) {
        size_t size = spans[i].end - spans[i].start;
        const uint8_t *word = text + spans[i].start;
        const uint8_t *keep = mpwc_mask_ramp + MPWC_PADDING - MIN(size, MPWC_PADDING);
        keep = size <= lanes * LANE ? keep : too_long_mask;
        MpwcLane *key = keys + i * lanes;
        for (size_t j = 0; j < lanes; j++)
            key[j] = (mpwc_lane_load(word + j * LANE) ^ '\n') & mpwc_lane_load(keep + j * LANE);
        uint8_t *home = slots + (hash_key(key, lanes, seed) & mask);
        homes[i] = home;
        prefetch_slot(home, lanes);
    }
}

/* Returns the slot of a word that was not at home, adding it if it is new. */
MPWC_INLINE uint8_t *find_or_insert(MpwcFlat *table, uint8_t *home, const MpwcLane *key,
                                    size_t lanes)
{
    uint8_t *slot = home;
    for (; slot[0] != 0; slot = table->slots + (((size_t)(slot - table->slots) + slot_size(lanes)) &
                                                offset_mask(table, lanes))) {
        if (!holds(slot, key, lanes))
            continue;
        if (counter_of(slot, lanes)->count / 2 <= counter_of(home, lanes)->count)
            return slot;
        /* A much more frequent word takes its home slot. The other stays within reach, as every
         * slot between the two is full. */
        uint8_t frequent[MPWC_FLAT_WIDEST + sizeof(MpwcCounter)];
        memcpy(frequent, slot, slot_size(lanes));
        memcpy(slot, home, slot_size(lanes));
        memcpy(home, frequent, slot_size(lanes));
        return home;
    }
    memcpy(slot, key, lanes * LANE);
    table->used++;
    return slot;
}

/* Part of a batch on its way through the loops. */
typedef struct {
    _Alignas(64) MpwcLane keys[STEP_LANES];
    _Alignas(64) uint8_t *homes[STEP_LANES];
    uint32_t missed[STEP_LANES];
} Step;

MPWC_INLINE void count_word(MpwcFlat *table, uint8_t *slot, const MpwcBatch *words, size_t i,
                            bool hit, size_t lanes, MpwcCountMode mode)
{
    uint64_t value = mode == MPWC_COUNT_EACH ? 0 : words->values[i];
    if (G_UNLIKELY(mpwc_counter_add(counter_of(slot, lanes), mode, value, hit)))
        table->overflowed = mpwc_batch_word(words, i);
}

/* Counts the words that are at home, lists the others, and returns how many those are. */
MPWC_INLINE size_t count_at_home(MpwcFlat *table, const MpwcBatch *words, Step *step, size_t lanes,
                                 MpwcCountMode mode)
{
    /* Hits are noted as bits: a store whose address hung on a slot would hold up later loads. */
    uint64_t hits[STEP_LANES / 64];
    for (size_t base = 0; base < words->n; base += 64) {
        uint64_t bits = 0;
        size_t end = MIN(base + 64, words->n);
#pragma GCC unroll 4
        for (size_t i = base; i < end; i++) {
            uint8_t *home = step->homes[i];
            bool hit = holds(home, step->keys + i * lanes, lanes);
            count_word(table, home, words, i, hit, lanes, mode);
            bits = 2 * bits + hit;
        }
        hits[base / 64] = bits;
    }
    size_t misses = 0;
    for (size_t base = 0; base < words->n; base += 64) {
        uint64_t bits = ~hits[base / 64] << (64 - MIN(words->n - base, 64));
        for (; bits != 0; bits ^= (uint64_t)1 << 63 >> __builtin_clzll(bits))
            step->missed[misses++] = (uint32_t)(base + (size_t)__builtin_clzll(bits));
    }
    return misses;
}

/* Moves the misses that are too long to `longer`, and returns how many are left. */
MPWC_INLINE size_t set_aside(const MpwcBatch *words, Step *step, size_t misses,
                             MpwcWordList *longer, size_t lanes, MpwcCountMode mode)
{
    size_t fitting = 0, too_long = longer->n;
    for (size_t m = 0; m < misses; m++) {
        uint32_t i = step->missed[m];
        bool fits = step->keys[i * lanes][0] != 0;
        step->missed[fitting] = i;
        fitting += fits;
        longer->spans[too_long] = words->spans[i];
        if (mode != MPWC_COUNT_EACH)
            longer->values[too_long] = words->values[i];
        too_long += !fits;
    }
    longer->n = too_long;
    return fitting;
}

MPWC_INLINE void add_step(MpwcFlat *table, MpwcBatch words, MpwcWordList *longer, size_t lanes,
                          MpwcCountMode mode)
{
    Step step;
    locate(table, words.text, words.spans, words.n, step.keys, step.homes, lanes);
    size_t misses = count_at_home(table, &words, &step, lanes, mode);
    misses = set_aside(&words, &step, misses, longer, lanes, mode);

    /* From a home that is taken, the search goes on into the next cache lines. */
    for (size_t m = 0; m < misses; m++) {
        const uint8_t *home = step.homes[step.missed[m]];
        size_t next = (home[0] != 0) * MAX(slot_size(lanes), 64);
        __builtin_prefetch(home + next, 0, 2);
        __builtin_prefetch(home + 2 * next, 0, 2);
    }
    for (size_t m = 0; m < misses; m++) {
        size_t i = step.missed[m];
        uint8_t *slot = find_or_insert(table, step.homes[i], step.keys + i * lanes, lanes);
        count_word(table, slot, &words, i, true, lanes, mode);
    }
}

MPWC_INLINE void add_lanes(MpwcFlat *table, const MpwcBatch *words, MpwcWordList *longer,
                           size_t lanes)
{
    longer->n = 0;
    for (size_t first = 0; first < words->n; first += STEP_LANES / lanes) {
        MpwcBatch some = {words->text, words->spans + first,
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

/* Lists the full slots among n, without a branch. Fetches those of the next call, as the hardware
 * loses the thread while the records are handed on. */
MPWC_INLINE size_t list_full(uint8_t *slot, size_t n, uint8_t **full, size_t lanes)
{
    size_t found = 0;
    for (size_t i = 0; i < n; i++, slot += slot_size(lanes)) {
        for (size_t at = 0; at < MIN(slot_size(lanes), 128); at += 64)
            __builtin_prefetch(slot + MPWC_RECORD_BATCH * slot_size(lanes) + at);
        full[found] = slot;
        found += slot[0] != 0;
    }
    return found;
}

MPWC_INLINE void move_lanes(const MpwcFlat *from, MpwcFlat *to, size_t lanes)
{
    const size_t mask = offset_mask(to, lanes);
    uint8_t *full[MPWC_RECORD_BATCH];
    for (size_t first = 0; first < from->capacity; first += G_N_ELEMENTS(full)) {
        size_t n = list_full(from->slots + first * slot_size(lanes),
                             MIN(G_N_ELEMENTS(full), from->capacity - first), full, lanes);
        for (size_t i = 0; i < n; i++) {
            size_t offset = hash_key(key_of(full[i]), lanes, to->seed) & mask;
            while (to->slots[offset] != 0)
                offset = (offset + slot_size(lanes)) & mask;
            memcpy(to->slots + offset, full[i], slot_size(lanes));
        }
    }
    to->used = from->used;
}

MPWC_INLINE size_t take_lanes(MpwcFlat *table, size_t from, size_t n, uint8_t *text,
                              MpwcRecord *records, uint64_t *documents, size_t lanes)
{
    uint8_t *full[MPWC_RECORD_BATCH];
    n = list_full(table->slots + from * slot_size(lanes), n, full, lanes);
    for (size_t i = 0; i < n; i++, text += lanes * LANE) {
        size_t size = lanes * LANE;
        for (size_t j = 0; j < lanes; j++) {
            size -= zero_bytes(key_of(full[i])[j]);
            mpwc_lane_store(text + j * LANE, key_of(full[i])[j] ^ '\n');
        }
        const MpwcCounter *counter = counter_of(full[i], lanes);
        records[i] = (MpwcRecord){{text, size}, counter->count};
        documents[i] = counter->document;
        memset(full[i], 0, slot_size(lanes));
    }
    table->used -= n;
    return n;
}

/* Calls `function` with the table's width in lanes as a last, constant argument. */
#define WITH_LANES(table, function, ...)                                                           \
    ((table)->width == MPWC_FLAT_WIDTH(0)   ? function(__VA_ARGS__, MPWC_FLAT_WIDTH(0) / LANE)     \
     : (table)->width == MPWC_FLAT_WIDTH(1) ? function(__VA_ARGS__, MPWC_FLAT_WIDTH(1) / LANE)     \
     : (table)->width == MPWC_FLAT_WIDTH(2) ? function(__VA_ARGS__, MPWC_FLAT_WIDTH(2) / LANE)     \
                                            : function(__VA_ARGS__, MPWC_FLAT_WIDTH(3) / LANE))
_Static_assert(MPWC_FLAT_CLASSES == 4, "WITH_LANES names each class");

static void flat_add(MpwcFlat *table, const MpwcBatch *words, MpwcWordList *longer)
{
    WITH_LANES(table, add_lanes, table, words, longer);
}

static void flat_move(const MpwcFlat *from, MpwcFlat *to)
{
    WITH_LANES(from, move_lanes, from, to);
}

static size_t flat_take(MpwcFlat *table, size_t from, size_t n, uint8_t *text, MpwcRecord *records,
                        uint64_t *documents)
{
    return WITH_LANES(table, take_lanes, table, from, n, text, records, documents);
}
