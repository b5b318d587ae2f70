/* Cuts an order into one range for each rank, each with its share of the words. The cuts fall
 * between words, not between counts, so it does not matter how many words share a count. */
#pragma once

#include "reduce/groups.h"
#include "reduce/legacy.h"

typedef struct MpwcRanges MpwcRanges;

/* How many records each of `ranks` ranks should put in the sample. */
size_t mpwc_ranges_sample_size(uint32_t ranks);

/* Appends records to a sample. */
void mpwc_ranges_sample(MpwcBuffer *sample, const MpwcRecord *records, size_t n);

/* Appends to `cuts` the cuts that the samples of all ranks call for. */
void mpwc_ranges_choose(const MpwcOrder *order, MpwcGrouping grouping, MpwcBytes samples,
                        MpwcBuffer *cuts);

/* Borrows the padded cuts. */
MpwcRanges *mpwc_ranges_new(const MpwcOrder *order, MpwcBytes cuts);
void mpwc_ranges_free(MpwcRanges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcRanges, mpwc_ranges_free)

MpwcRouter mpwc_ranges_router(const MpwcRanges *ranges);
