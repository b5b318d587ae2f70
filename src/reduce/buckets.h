/* The records that a sorter has in memory. Each is appended to the bucket for its range of words,
 * and a bucket is split when it grows too large to sort within the caches. Reading sorts one bucket
 * at a time, so there is no index over all records. The stem that a bucket's words share is not
 * stored. */
#pragma once

#include "kernel/kernel.h"
#include "reduce/chain.h"
#include "reduce/sum.h"

typedef struct MpwcBuckets MpwcBuckets;

/* Borrows the pool. If `presorted`, words with the same first byte are added in order, and once
 * each, unless that byte is MPWC_LARGE_COUNT. */
MpwcBuckets *mpwc_buckets_new(const MpwcKernel *kernel, MpwcPool *pool, bool presorted);
void mpwc_buckets_free(MpwcBuckets *buckets);

/* Copies up to MPWC_RECORD_BATCH records. */
void mpwc_buckets_add(MpwcBuckets *buckets, const MpwcRecord *records, size_t n);

/* The records added, and the memory that it takes to hold and to sort them. */
uint64_t mpwc_buckets_records(const MpwcBuckets *buckets);
size_t mpwc_buckets_bytes(const MpwcBuckets *buckets);

/* Starts a pass. The `last` returns memory to the pool as it goes. */
void mpwc_buckets_rewind(MpwcBuckets *buckets, bool last);

/* Gives the next records, which last until the next call; none at the end. */
void mpwc_buckets_next(MpwcBuckets *buckets, MpwcSorted *batch);
