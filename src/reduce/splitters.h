/* The words that divide an order into buckets. Bucket b has the words from splitter b - 1 to
 * splitter b; one that equals a splitter may be on either side of it. */
#pragma once

#include "base/record.h"

typedef struct MpwcSplitters MpwcSplitters;

MpwcSplitters *mpwc_splitters_new(void);
void mpwc_splitters_free(MpwcSplitters *splitters);

/* Divides a bucket at copies of n of its words, which are in order. */
void mpwc_splitters_insert(MpwcSplitters *splitters, size_t bucket, const MpwcBytes *words,
                           size_t n);

/* Finds the buckets of up to MPWC_RECORD_BATCH records. */
void mpwc_splitters_find(const MpwcSplitters *splitters, const MpwcRecord *records, size_t n,
                         uint32_t *buckets);

/* The memory in use. */
size_t mpwc_splitters_bytes(const MpwcSplitters *splitters);
