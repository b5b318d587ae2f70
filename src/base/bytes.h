/* Runs of bytes, and the wide loads that the hot loops use on them.
 *
 * "Padded" bytes are followed by MPWC_PADDING readable bytes of any value, so that a loop may load
 * whole vectors without looking at the length first. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MPWC_KIB ((size_t)1 << 10)
#define MPWC_MIB ((size_t)1 << 20)

/* Covers the widest key of the combiner. */
#define MPWC_PADDING ((size_t)256)

#define MPWC_INLINE static inline __attribute__((always_inline))

typedef struct {
    const uint8_t *data;
    size_t size;
} MpwcBytes;

/* A string without its NUL. It is not padded. */
static inline MpwcBytes mpwc_bytes_of(const char *text)
{
    return (MpwcBytes){(const uint8_t *)text, strlen(text)};
}

/* Sixteen bytes: one register on every CPU that mpwc runs on. */
typedef uint8_t MpwcLane __attribute__((vector_size(16)));
typedef uint64_t MpwcLaneHalves __attribute__((vector_size(16)));

/* MPWC_PADDING bytes of 0xFF, then as many zeros: see mpwc_lane_mask(). */
extern const uint8_t mpwc_mask_ramp[2 * MPWC_PADDING];

MPWC_INLINE MpwcLane mpwc_lane_load(const uint8_t *from)
{
    MpwcLane lane;
    memcpy(&lane, from, sizeof lane);
    return lane;
}

MPWC_INLINE void mpwc_lane_store(uint8_t *to, MpwcLane lane)
{
    memcpy(to, &lane, sizeof lane);
}

/* 0xFF in the first n bytes, and in all of them if n is more than a lane. */
MPWC_INLINE MpwcLane mpwc_lane_mask(size_t n)
{
    return mpwc_lane_load(mpwc_mask_ramp + MPWC_PADDING - MIN(n, sizeof(MpwcLane)));
}

MPWC_INLINE bool mpwc_lane_any(MpwcLane lane)
{
    return (((MpwcLaneHalves)lane)[0] | ((MpwcLaneHalves)lane)[1]) != 0;
}

/* The index of the first byte that is not zero, which must exist. */
MPWC_INLINE size_t mpwc_lane_first(MpwcLane lane)
{
    uint64_t low = GUINT64_FROM_LE(((MpwcLaneHalves)lane)[0]);
    uint64_t high = GUINT64_FROM_LE(((MpwcLaneHalves)lane)[1]);
    return (size_t)(low != 0 ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8;
}

/* The offset of the first of some padded bytes that `find` marks, or else their size. */
MPWC_INLINE size_t mpwc_lane_find(MpwcBytes text, MpwcLane (*find)(MpwcLane))
{
    for (size_t at = 0; at < text.size; at += sizeof(MpwcLane)) {
        const MpwcLane marks =
            find(mpwc_lane_load(text.data + at)) & mpwc_lane_mask(text.size - at);
        if (G_UNLIKELY(mpwc_lane_any(marks)))
            return at + mpwc_lane_first(marks);
    }
    return text.size;
}

/* Whether `find` marks none of some padded bytes. Most words take no branch on their length. */
MPWC_INLINE bool mpwc_is_unmarked(MpwcBytes text, MpwcLane (*find)(MpwcLane))
{
    const size_t at_once = 3 * sizeof(MpwcLane);
    if (G_UNLIKELY(text.size > at_once))
        return mpwc_lane_find(text, find) == text.size;
    const uint8_t *keep = mpwc_mask_ramp + MPWC_PADDING - text.size;
    MpwcLane marks = {0};
    for (size_t at = 0; at < at_once; at += sizeof(MpwcLane))
        marks |= find(mpwc_lane_load(text.data + at)) & mpwc_lane_load(keep + at);
    return !mpwc_lane_any(marks);
}

/* The first n (0 to 8) of some padded bytes, zero-filled, as a number that sorts as they do. */
MPWC_INLINE uint64_t mpwc_load_prefix(const uint8_t *from, size_t n)
{
    uint64_t bytes, mask;
    memcpy(&bytes, from, sizeof bytes);
    memcpy(&mask, mpwc_mask_ramp + MPWC_PADDING - n, sizeof mask);
    return GUINT64_FROM_BE(bytes & mask);
}

/* Copies between padded places that do not overlap; may overwrite the padding of `to`.
 * Most words take one step, which spares them memcpy's branches on the length. */
MPWC_INLINE void mpwc_copy_padded(uint8_t *to, const uint8_t *from, size_t size)
{
    enum {
        STEP = 64
    };
    memcpy(to, from, STEP);
    if (G_UNLIKELY(size > STEP))
        memcpy(to + STEP, from + STEP, size - STEP);
}

/* The order of words: unsigned bytes, a prefix first. */
static inline int mpwc_bytes_compare(MpwcBytes a, MpwcBytes b)
{
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool mpwc_bytes_equal(MpwcBytes a, MpwcBytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool mpwc_bytes_have_prefix(MpwcBytes bytes, const char *prefix, size_t size)
{
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

/* How many bytes they start with alike. */
static inline size_t mpwc_bytes_shared(MpwcBytes a, MpwcBytes b)
{
    size_t shared = 0;
    while (shared < MIN(a.size, b.size) && a.data[shared] == b.data[shared])
        shared++;
    return shared;
}

static inline MpwcBytes mpwc_bytes_after(MpwcBytes bytes, size_t n)
{
    return (MpwcBytes){bytes.data + n, bytes.size - n};
}

/* Each of these takes something off the front of bytes that are known to start with it. */

static inline MpwcBytes mpwc_bytes_take(MpwcBytes *bytes, size_t n)
{
    const MpwcBytes taken = {bytes->data, n};
    *bytes = mpwc_bytes_after(*bytes, n);
    return taken;
}

static inline void mpwc_bytes_take_copy(MpwcBytes *bytes, void *to, size_t size)
{
    memcpy(to, mpwc_bytes_take(bytes, size).data, size);
}

/* The string stays where it is. */
static inline const char *mpwc_bytes_take_string(MpwcBytes *bytes)
{
    return (const char *)mpwc_bytes_take(bytes, strlen((const char *)bytes->data) + 1).data;
}

/* A fast hash that, for one seed, is the same on every CPU. */
uint64_t mpwc_bytes_hash(MpwcBytes bytes, uint64_t seed);

MPWC_INLINE uint64_t mpwc_fold_product(uint64_t a, uint64_t b)
{
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Likewise for padded words, most of which it hashes without xxHash's branches on the length. */
MPWC_INLINE uint64_t mpwc_word_hash(MpwcBytes word, uint64_t seed)
{
    const size_t lanes = 3;
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    if (G_UNLIKELY(word.size > lanes * sizeof(MpwcLane)))
        return mpwc_bytes_hash(word, seed);
    const uint8_t *keep = mpwc_mask_ramp + MPWC_PADDING - word.size;
    uint64_t hash = word.size + seed;
    for (size_t i = 0; i < lanes; i++) {
        uint64_t halves[2], mask[2];
        memcpy(halves, word.data + i * sizeof halves, sizeof halves);
        memcpy(mask, keep + i * sizeof mask, sizeof mask);
        hash += mpwc_fold_product((halves[0] & mask[0]) ^ golden * (2 * i + 1),
                                  (halves[1] & mask[1]) ^ golden * (2 * i + 2));
    }
    return mpwc_fold_product(hash, golden * (2 * seed + 1)) * golden;
}

/* A GEqualFunc for keys that start with an MpwcBytes. */
gboolean mpwc_bytes_key_equal(gconstpointer a, gconstpointer b);
