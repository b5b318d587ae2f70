/* The slots of flat tables, and moving words out of them. The including kernel first defines:
 *
 *   hash_key(key, lanes, seed)   a hash whose bits from 5 up are well mixed
 *   zero_bytes(lane)             how many of its bytes are zero
 *
 * `lanes` is a constant wherever these functions are inlined. */
#pragma once

#include "kernel/kernel.h"

#define LANE sizeof(MpwcLane)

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

static void flat_move(const MpwcFlat *from, MpwcFlat *to)
{
    WITH_LANES(from, move_lanes, from, to);
}

static size_t flat_take(MpwcFlat *table, size_t from, size_t n, uint8_t *text, MpwcRecord *records,
                        uint64_t *documents)
{
    return WITH_LANES(table, take_lanes, table, from, n, text, records, documents);
}
