/* Cuts word order or count order into ranges, by a sample. The splitters between them fall between
 * words, not between counts, so it does not matter how many words share a count. */
#pragma once

#include "reduce/order.h"

typedef struct MpwcRanges MpwcRanges;

/* How many records each of `ranks` ranks should put in the sample. */
size_t mpwc_ranges_sample_size(uint32_t ranks);

/* Appends the records that it is given to a sample. */
MpwcRecordSink mpwc_ranges_sampler(MpwcBuffer *sample);

/* Appends to `splitters` the record at each of n rising fractions of the samples, if there are any.
 */
void mpwc_ranges_choose(MpwcOrderKind order, MpwcBytes samples, const double *fractions, size_t n,
                        MpwcBuffer *splitters);

/* Takes a fair sample of a flow of unknown length, in any order: every 2^k-th record, with k as
 * high as leaves `wanted` of them. Set `wanted`, and zero the rest. */
typedef struct {
    size_t wanted;
    MpwcBuffer sample;
    uint64_t seen;
    size_t n;
    unsigned halvings;
} MpwcThinning;

MpwcRecordSink mpwc_ranges_thinner(MpwcThinning *thinning);

/* Copies the splitters. */
MpwcRanges *mpwc_ranges_new(MpwcOrderKind order, MpwcBytes splitters);
void mpwc_ranges_free(MpwcRanges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcRanges, mpwc_ranges_free)

/* The key of the splitter that a range starts at. Empty for the first, and past the last. */
MpwcBytes mpwc_ranges_splitter(const MpwcRanges *ranges, uint32_t range);

/* For each of a batch of records, its range: how many splitters it does not precede. */
void mpwc_ranges_find(const MpwcRanges *ranges, const MpwcRecord *records, size_t n,
                      uint32_t *found);
