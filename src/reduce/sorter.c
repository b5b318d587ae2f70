#include "reduce/sorter.h"

#include "reduce/buckets.h"
#include "reduce/merge.h"
#include "reduce/runs.h"

/* A step of writing a run ends after this many batches, or this many bytes. */
#define STEP_BATCHES 256
#define STEP_BYTES   MPWC_MIB

struct MpwcSorter {
    MpwcSorterConfig config;
    MpwcPool *pool;
    MpwcBuckets *buckets;
    MpwcRuns runs;
    MpwcBuffer keys;
    uint64_t spilled_bytes, spilled_repeats;

    /* The flow of records: from a merge or else the buckets, to a new run or else the caller. */
    MpwcMerge *merge;
    size_t merged; /* runs */
    MpwcSum sum;
    MpwcRun *run;

    enum {
        ADDING,
        REWOUND,
        READING,
        ENDED
    } state;
    bool last;
};

static MpwcBuckets *new_buckets(const MpwcSorter *sorter)
{
    const MpwcSorterConfig *config = &sorter->config;
    return mpwc_buckets_new(config->order.kernel, sorter->pool,
                            config->presorted && config->order.kind == MPWC_BY_COUNT);
}

MpwcSorter *mpwc_sorter_new(const MpwcSorterConfig *config)
{
    MpwcSorter *sorter = g_new0(MpwcSorter, 1);
    sorter->config = *config;
    sorter->pool = config->donor != NULL ? mpwc_pool_ref(config->donor->pool) : mpwc_pool_new();
    sorter->buckets = new_buckets(sorter);
    mpwc_runs_init(&sorter->runs, config->budget);
    return sorter;
}

static void stop_flow(MpwcSorter *sorter)
{
    g_clear_pointer(&sorter->merge, mpwc_merge_free);
    mpwc_sum_clear(&sorter->sum);
}

void mpwc_sorter_free(MpwcSorter *sorter)
{
    stop_flow(sorter);
    g_clear_pointer(&sorter->run, mpwc_run_free);
    mpwc_runs_clear(&sorter->runs);
    mpwc_buckets_free(sorter->buckets);
    mpwc_pool_unref(sorter->pool);
    mpwc_buffer_clear(&sorter->keys);
    g_free(sorter);
}

void mpwc_sorter_add(MpwcSorter *sorter, const MpwcRecord *records, size_t n)
{
    g_assert(sorter->state == ADDING && sorter->run == NULL && n <= MPWC_RECORD_BATCH);
    if (sorter->config.order.kind == MPWC_BY_WORD) {
        mpwc_buckets_add(sorter->buckets, records, n);
        return;
    }
    /* Keys are copies, so huge words go a few at a time. */
    for (size_t first = 0, end = 0; first < n; first = end) {
        for (size_t bytes = 0; end < n && bytes < MPWC_SORTED_BYTES; end++)
            bytes += records[end].word.size;
        MpwcRecord keyed[MPWC_RECORD_BATCH];
        mpwc_order_make_keys(&sorter->config.order, records + first, end - first, &sorter->keys,
                             keyed);
        mpwc_buckets_add(sorter->buckets, keyed, end - first);
    }
}

double mpwc_sorter_fullness(const MpwcSorter *sorter)
{
    if (mpwc_buckets_records(sorter->buckets) == 0)
        return 0;
    return (double)mpwc_buckets_bytes(sorter->buckets) / (double)sorter->config.budget;
}

/* Starts a flow from the newest `merged` runs or, if that is 0, from the buckets. */
static void start_flow(MpwcSorter *sorter, size_t merged, MpwcTagRule rule, bool last)
{
    const GPtrArray *runs = sorter->runs.all;
    stop_flow(sorter);
    sorter->sum.rule = sorter->config.tagged ? rule : MPWC_TAGS_NONE;
    sorter->merged = merged;
    if (merged > 0)
        sorter->merge = mpwc_merge_new((MpwcRun **)runs->pdata + runs->len - merged, merged);
    else
        mpwc_buckets_rewind(sorter->buckets, last);
}

/* Gives the flow's next totals, under their keys, and says whether they are its last. */
static MPWC_CHECKED bool pull(MpwcSorter *sorter, MpwcRecord *totals, size_t *n, bool *ended,
                              GError **error)
{
    MpwcSorted batch;
    if (sorter->merge == NULL)
        mpwc_buckets_next(sorter->buckets, &batch);
    else if (!mpwc_merge_next(sorter->merge, &batch, error))
        return false;
    *ended = batch.n == 0;
    *n = mpwc_sum_add(&sorter->sum, &batch, totals);
    MpwcRecord overflowed = {sorter->sum.overflowed};
    if (overflowed.word.size == 0)
        return true;
    mpwc_order_strip_keys(&sorter->config.order, &overflowed, 1, &sorter->keys);
    return mpwc_fail_overflow(overflowed.word, error);
}

static MPWC_CHECKED bool finish_run(MpwcSorter *sorter, GError **error)
{
    if (!mpwc_run_seal(sorter->run, error))
        return false;
    sorter->spilled_bytes += mpwc_run_bytes(sorter->run);
    sorter->spilled_repeats += sorter->sum.repeated_tags;
    stop_flow(sorter);
    mpwc_runs_replace(&sorter->runs, sorter->merged, g_steal_pointer(&sorter->run));
    mpwc_buckets_free(sorter->buckets);
    sorter->buckets = new_buckets(sorter);
    return true;
}

static MPWC_CHECKED bool continue_run(MpwcSorter *sorter, GError **error)
{
    const uint64_t enough = mpwc_run_bytes(sorter->run) + STEP_BYTES;
    for (size_t i = 0; i < STEP_BATCHES && mpwc_run_bytes(sorter->run) < enough; i++) {
        MpwcRecord totals[MPWC_RECORD_BATCH];
        size_t n;
        bool ended;
        if (!pull(sorter, totals, &n, &ended, error) ||
            !mpwc_run_append(sorter->run, totals, n, error))
            return false;
        if (ended)
            return finish_run(sorter, error);
    }
    return true;
}

/* One step of moving the buckets to a run, giving their memory back, and merging what is `due`. */
static MPWC_CHECKED bool spill_step(MpwcSorter *sorter, size_t (*due)(const MpwcRuns *), bool *done,
                                    GError **error)
{
    *done = false;
    if (sorter->run != NULL)
        return continue_run(sorter, error);
    size_t merged = 0;
    if (mpwc_buckets_records(sorter->buckets) == 0) {
        if (mpwc_pool_shrink(sorter->pool))
            return true;
        merged = due(&sorter->runs);
        *done = merged == 0;
        if (*done)
            return true;
    }
    sorter->run = mpwc_run_new(sorter->config.temp_dir, error);
    if (sorter->run == NULL)
        return false;
    start_flow(sorter, merged, MPWC_TAGS_KEEP, true);
    return true;
}

bool mpwc_sorter_spill(MpwcSorter *sorter, bool *done, GError **error)
{
    g_assert(sorter->state == ADDING);
    return spill_step(sorter, mpwc_runs_due, done, error);
}

void mpwc_sorter_rewind(MpwcSorter *sorter, bool last)
{
    g_assert(!sorter->last);
    mpwc_buffer_clear(&sorter->keys);
    sorter->state = REWOUND;
    sorter->last = last;
}

/* One step towards a pass: it reads either the buckets alone, or few enough runs. */
static MPWC_CHECKED bool prepare(MpwcSorter *sorter, GError **error)
{
    bool ready = sorter->runs.all->len == 0 && sorter->run == NULL;
    if (!ready && !spill_step(sorter, mpwc_runs_due_at_end, &ready, error))
        return false;
    if (ready) {
        start_flow(sorter, sorter->runs.all->len, MPWC_TAGS_SETTLE, sorter->last);
        sorter->state = READING;
    }
    return true;
}

bool mpwc_sorter_next(MpwcSorter *sorter, MpwcRecord records[MPWC_RECORD_BATCH], size_t *n,
                      bool *done, GError **error)
{
    g_assert(sorter->state != ADDING);
    *n = 0;
    *done = sorter->state == ENDED;
    if (sorter->state != READING)
        return *done || prepare(sorter, error);
    bool ended;
    if (!pull(sorter, records, n, &ended, error))
        return false;
    mpwc_order_strip_keys(&sorter->config.order, records, *n, &sorter->keys);
    if (ended) {
        g_clear_pointer(&sorter->merge, mpwc_merge_free);
        sorter->state = ENDED;
    }
    return true;
}

uint64_t mpwc_sorter_repeated_tags(const MpwcSorter *sorter)
{
    return sorter->spilled_repeats + sorter->sum.repeated_tags;
}

uint64_t mpwc_sorter_records(const MpwcSorter *sorter)
{
    uint64_t records = mpwc_buckets_records(sorter->buckets);
    for (guint i = 0; i < sorter->runs.all->len; i++)
        records += mpwc_run_records(sorter->runs.all->pdata[i]);
    return records;
}

uint64_t mpwc_sorter_spilled_bytes(const MpwcSorter *sorter)
{
    return sorter->spilled_bytes;
}
