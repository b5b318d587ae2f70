/* How many words have each count, coarsely: enough to drop nearly all that cannot be in the top K
 * before they are sorted. Histograms of several ranks add up bucket by bucket. */
#pragma once

#include "base/record.h"

/* Counts keep this many leading bits: those under 128 are exact, the rest within 2%. */
#define MPWC_HISTOGRAM_BITS    7
#define MPWC_HISTOGRAM_EXACT   ((size_t)1 << MPWC_HISTOGRAM_BITS)
#define MPWC_HISTOGRAM_BUCKETS ((size_t)(64 - MPWC_HISTOGRAM_BITS + 2) << (MPWC_HISTOGRAM_BITS - 1))

typedef struct {
    uint64_t words[MPWC_HISTOGRAM_BUCKETS];
} MpwcHistogram;

/* Rises with the count, and is the count itself below MPWC_HISTOGRAM_EXACT. */
size_t mpwc_histogram_bucket(uint64_t count);

MpwcRecordSink mpwc_histogram_sink(MpwcHistogram *histogram);

/* A count that the k most frequent words all reach, and few others but for ties. At least 1. */
uint64_t mpwc_histogram_floor(const MpwcHistogram *histogram, uint64_t k);
