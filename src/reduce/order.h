/* The orders that records are sorted in: by a 64-bit major key, then by the word's bytes. */
#pragma once

#include "kernel/kernel.h"

typedef enum {
    MPWC_BY_WORD,
    MPWC_BY_PART,  /* Hadoop's part */
    MPWC_BY_COUNT, /* descending; brings equal words together only if they were summed before */
    MPWC_BY_HASH,  /* the cheapest way to bring equal words together; any prefix is a fair sample */
    MPWC_BY_GROUP_COUNT, /* by the key's group, and then as MPWC_BY_COUNT */
} MpwcOrderKind;

typedef struct {
    MpwcOrderKind kind;
    uint32_t parts; /* for MPWC_BY_PART */
    const MpwcKernel *kernel;
} MpwcOrder;

/* The part that Hadoop's HashPartitioner picks for each word. */
void mpwc_partition(const MpwcKernel *kernel, uint32_t parts, const MpwcRecord *records, size_t n,
                    uint32_t *part_of);

/* n is at most MPWC_RECORD_BATCH. */
void mpwc_order_majors(const MpwcOrder *order, const MpwcRecord *records, size_t n,
                       uint64_t *majors);

/* Inside the sorter, a record's word is its key: the major, as bytes that sort as it does, and then
 * the word. So all orders are the order of bytes. In MPWC_BY_WORD, a word is its own key. In
 * MPWC_BY_GROUP_COUNT, the major follows the group.
 *
 * In MPWC_BY_COUNT, keys with the same first byte have the same count, unless it is this one. */
#define MPWC_LARGE_COUNT 0

/* Gives up to MPWC_RECORD_BATCH records their keys, in the spare room of `text`. Not for
 * MPWC_BY_WORD. */
void mpwc_order_make_keys(const MpwcOrder *order, const MpwcRecord *records, size_t n,
                          MpwcBuffer *text, MpwcRecord *keyed);

/* Turns keys back into words, which may be in the spare room of `text`. */
void mpwc_order_strip_keys(const MpwcOrder *order, MpwcRecord *records, size_t n, MpwcBuffer *text);
