/* One order across all ranks, by sample sort. The first shuffle has left each word's total in hash
 * order on some rank, so the first records of each rank are a fair sample. */
#include "job/state.h"

#include "base/error.h"
#include "reduce/histogram.h"
#include "reduce/ranges.h"

/* Raises *least as far as --top allows. */
static bool find_floor(MpwcJob *job, uint64_t *least, GError **error)
{
    g_autofree MpwcHistogram *histogram = g_new0(MpwcHistogram, 1);
    mpwc_pulse_begin(job->pulse,
                     (MpwcPhase){"ranking:words", mpwc_sorter_records(job->sorter), NULL, NULL});
    mpwc_job_read_totals(job, *least, true, mpwc_histogram_sink(histogram), error);
    if (!mpwc_pulse_end(job->pulse, error))
        return false;
    mpwc_comm_sum(job->comm, histogram->words, MPWC_HISTOGRAM_BUCKETS);
    uint64_t floor = mpwc_histogram_floor(histogram, job->options->top);
    *least = MAX(*least, floor);
    return true;
}

typedef struct {
    MpwcBuffer records;
    size_t wanted;
} Sample;

static bool take_sample(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    Sample *sample = self;
    n = MIN(n, sample->wanted);
    mpwc_ranges_sample(&sample->records, records, n);
    sample->wanted -= n;
    return sample->wanted > 0 || mpwc_stop(error);
}

static bool choose_cuts(MpwcJob *job, const MpwcOrder *order, uint64_t least, MpwcBuffer *cuts,
                        GError **error)
{
    Sample sample = {.wanted = mpwc_ranges_sample_size(job->ranks)};
    mpwc_pulse_begin(job->pulse, (MpwcPhase){.name = "sampling:words"});
    mpwc_job_read_totals(job, least, false, (MpwcRecordSink){take_sample, &sample}, error);
    if (sample.wanted == 0)
        mpwc_forgive(error, MPWC_ERROR_STOPPED);
    bool sampled = mpwc_pulse_end(job->pulse, error);
    if (sampled) {
        g_auto(MpwcBuffer) all = {0};
        mpwc_comm_gather(job->comm, mpwc_buffer_bytes(&sample.records), &all);
        if (job->rank == 0)
            mpwc_ranges_choose(order, mpwc_job_grouping(job), mpwc_buffer_bytes(&all), cuts);
        mpwc_comm_broadcast(job->comm, cuts);
    }
    mpwc_buffer_clear(&sample.records);
    return sampled;
}

bool mpwc_job_order(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    MpwcOrder order = {.kind = options->sort == MPWC_SORT_COUNT ? MPWC_BY_COUNT : MPWC_BY_WORD,
                       .kernel = job->kernel};
    uint64_t least = options->min_count;
    g_auto(MpwcBuffer) cuts = {0};
    if ((options->top > 0 && !find_floor(job, &least, error)) ||
        (job->ranks > 1 && !choose_cuts(job, &order, least, &cuts, error)))
        return false;

    /* The combiner is gone, so its memory is free for a second sorter. */
    MpwcSorter *other = mpwc_job_new_sorter(job, order.kind, job->budgets.table);
    g_autoptr(MpwcRanges) ranges = mpwc_ranges_new(&order, mpwc_buffer_bytes(&cuts));
    g_autoptr(MpwcExchange) exchange = mpwc_exchange_new(
        job->comm, job->budgets.outbox, mpwc_ranges_router(ranges), mpwc_sorter_inbox(other));
    MpwcTotals *totals = &job->figures.totals;
    mpwc_pulse_begin(job->pulse,
                     (MpwcPhase){"ordering:words", mpwc_sorter_records(job->sorter), NULL, NULL});
    mpwc_job_read_totals(job, least, options->top == 0, mpwc_exchange_sink(exchange), error);
    mpwc_exchange_finish(exchange, error);

    totals->shuffled_bytes += mpwc_exchange_sent_bytes(exchange);
    totals->spilled_bytes += mpwc_sorter_spilled_bytes(job->sorter);
    mpwc_sorter_free(job->sorter);
    job->sorter = other;
    return mpwc_pulse_end(job->pulse, error);
}
