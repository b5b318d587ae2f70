#include "reduce/histogram.h"

#define PER_OCTAVE ((size_t)1 << (MPWC_HISTOGRAM_BITS - 1))

size_t mpwc_histogram_bucket(uint64_t count)
{
    size_t dropped = g_bit_storage(count | PER_OCTAVE) - MPWC_HISTOGRAM_BITS;
    return dropped * PER_OCTAVE + (count >> dropped);
}

static uint64_t least_count_in(size_t bucket)
{
    size_t dropped = MAX(bucket / PER_OCTAVE, 1) - 1;
    return (uint64_t)(bucket - dropped * PER_OCTAVE) << dropped;
}

static MPWC_CHECKED bool add(void *self, const MpwcRecord *records, size_t n,
                             G_GNUC_UNUSED GError **error)
{
    MpwcHistogram *histogram = self;
    for (size_t i = 0; i < n; i++)
        histogram->words[mpwc_histogram_bucket(records[i].count)]++;
    return true;
}

MpwcRecordSink mpwc_histogram_sink(MpwcHistogram *histogram)
{
    return (MpwcRecordSink){add, histogram};
}

uint64_t mpwc_histogram_floor(const MpwcHistogram *histogram, uint64_t k)
{
    size_t bucket = MPWC_HISTOGRAM_BUCKETS - 1;
    for (uint64_t above = histogram->words[bucket]; above < k && bucket > 1;)
        above += histogram->words[--bucket];
    return least_count_in(bucket);
}
