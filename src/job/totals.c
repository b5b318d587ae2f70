/* Reading each word's total, after the first shuffle. */
#include "job/state.h"

typedef struct {
    const MpwcKernel *kernel;
    MpwcWatcher watcher;
    MpwcTotals *totals; /* NULL in all passes but one */
    uint64_t least;
    MpwcRecordSink sink;
} Filter;

static void tally(const MpwcKernel *kernel, MpwcTotals *totals, const MpwcRecord *records, size_t n)
{
    uint64_t low = totals->words_low, high = totals->words_high;
    for (size_t i = 0; i < n; i++) {
        low += (uint32_t)records[i].count;
        high += records[i].count >> 32;
    }
    totals->words_low = (uint32_t)low;
    totals->words_high = high + (low >> 32);
    totals->distinct_words += n;
    kernel->count_traits(records, n, totals->traits);
}

static bool filter_totals(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    const Filter *filter = self;
    if (filter->totals != NULL)
        tally(filter->kernel, filter->totals, records, n);
    if (!mpwc_watcher_tick(filter->watcher, filter->totals != NULL ? n : 0, error))
        return false;
    if (filter->least <= 1)
        return filter->sink.take(filter->sink.self, records, n, error);
    MpwcRecord kept[MPWC_RECORD_BATCH];
    size_t n_kept = 0;
    for (size_t i = 0; i < n; i++) {
        kept[n_kept] = records[i];
        n_kept += records[i].count >= filter->least;
    }
    return n_kept == 0 || filter->sink.take(filter->sink.self, kept, n_kept, error);
}

bool mpwc_job_read_totals(MpwcJob *job, uint64_t least, bool tallies, MpwcRecordSink sink,
                          GError **error)
{
    Filter filter = {job->kernel, mpwc_pulse_watcher(job->pulse),
                     tallies ? &job->figures.totals : NULL, least, sink};
    return mpwc_sorter_read(job->sorter, (MpwcRecordSink){filter_totals, &filter}, error);
}
