/* The words that divide an order into buckets. Bucket b has the words from splitter b - 1 to
 * splitter b; one that equals a splitter may be on either side of it. */
#pragma once

#include "base/record.h"

typedef struct MpwcSplitters MpwcSplitters;

MpwcSplitters *mpwc_splitters_new(void);
void mpwc_splitters_free(MpwcSplitters *splitters);

/* A bucket's stem: padded bytes that start every word it can have, and are never all of one. The
 * rest of a word is its ending. They last until the next insertion. */
MpwcBytes mpwc_splitters_stem(const MpwcSplitters *splitters, size_t bucket);

/* Divides a bucket at n of its words, whose padded endings are given in order. */
void mpwc_splitters_insert(MpwcSplitters *splitters, size_t bucket, const MpwcBytes *endings,
                           size_t n);

/* Finds the buckets of up to MPWC_RECORD_BATCH records. */
void mpwc_splitters_find(const MpwcSplitters *splitters, const MpwcRecord *records, size_t n,
                         uint32_t buckets[MPWC_RECORD_BATCH]);

/* The memory in use. */
size_t mpwc_splitters_bytes(const MpwcSplitters *splitters);
