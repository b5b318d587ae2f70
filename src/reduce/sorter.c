#include "reduce/sorter.h"

#include "base/pages.h"
#include "reduce/legacy.h"
#include "reduce/merge.h"
#include "reduce/radix.h"

/* Runs merged at once. The most keeps the open files of all levels under the usual limit. */
#define FAN_IN_LEAST 3
#define FAN_IN_MOST  100

/* Entries sorted ahead of the reader: enough to hide the wait for their records. */
#define SORT_AHEAD ((size_t)256)

struct MpwcSorter {
    MpwcSorterConfig config;
    MpwcPages records;
    size_t record_bytes, n;
    MpwcRadix *radix; /* once reading has begun */
    GPtrArray *runs;  /* oldest, and so largest, first */
    uint64_t spills, spilled_bytes;
};

MpwcSorter *mpwc_sorter_new(const MpwcSorterConfig *config)
{
    MpwcSorter *sorter = g_new0(MpwcSorter, 1);
    sorter->config = *config;
    sorter->runs = g_ptr_array_new_with_free_func((GDestroyNotify)mpwc_run_free);
    return sorter;
}

static void release_memory(MpwcSorter *sorter)
{
    g_clear_pointer(&sorter->radix, mpwc_radix_free);
    mpwc_pages_clear(&sorter->records);
    sorter->record_bytes = sorter->n = 0;
}

void mpwc_sorter_free(MpwcSorter *sorter)
{
    release_memory(sorter);
    g_ptr_array_unref(sorter->runs);
    g_free(sorter);
}

static bool read_memory(MpwcSorter *sorter, MpwcSum *sum, GError **error)
{
    const size_t n = sorter->n;
    const uint8_t *records = sorter->records.data;
    if (sorter->radix == NULL)
        sorter->radix =
            mpwc_radix_new(&sorter->config.order, (MpwcBytes){records, sorter->record_bytes}, n);
    const MpwcEntry *entries = mpwc_radix_entries(sorter->radix);
    for (size_t i = 0, sorted = 0; i < n;) {
        if (i + SORT_AHEAD > sorted && sorted < n)
            sorted = mpwc_radix_advance(sorter->radix, i + 2 * SORT_AHEAD);
        if (i + MPWC_RECORD_BATCH < sorted) {
            const uint8_t *ahead =
                records + (entries[i + MPWC_RECORD_BATCH].place & ~MPWC_SAME_WORD);
            __builtin_prefetch(ahead, 0, 2);
            __builtin_prefetch(ahead + 64, 0, 2);
        }
        MpwcRecord record = mpwc_record_decode(records + entries[i++].place);
        if ((i == n || entries[i].place < MPWC_SAME_WORD) && !mpwc_sum_is_tag(sum, record.count)) {
            if (!mpwc_emit(&sum->out, record.word, record.count, error))
                return false;
            continue;
        }
        mpwc_sum_add(sum, record.count);
        for (; i < n && entries[i].place >= MPWC_SAME_WORD; i++)
            mpwc_sum_add(sum,
                         mpwc_record_decode(records + (entries[i].place ^ MPWC_SAME_WORD)).count);
        if (!mpwc_sum_emit(sum, record.word, error))
            return false;
    }
    return true;
}

/* Reads the newest `runs` runs or, if that is 0, the memory. */
static bool read_from(MpwcSorter *sorter, size_t runs, MpwcTagRule rule, MpwcRecordSink sink,
                      GError **error)
{
    g_auto(MpwcSum) sum = {.rule = sorter->config.tagged ? rule : MPWC_TAGS_NONE, .out.sink = sink};
    bool read = runs == 0 ? read_memory(sorter, &sum, error)
                          : mpwc_merge((MpwcRun **)sorter->runs->pdata + sorter->runs->len - runs,
                                       runs, &sorter->config.order, &sum, error);
    return read && mpwc_emitter_flush(&sum.out, error);
}

/* Replaces the newest `runs` runs or, if that is 0, the memory, with one new run. */
static bool write_run(MpwcSorter *sorter, size_t runs, GError **error)
{
    g_autoptr(MpwcRun) run = mpwc_run_new(sorter->config.temp_dir, error);
    if (run == NULL || !read_from(sorter, runs, MPWC_TAGS_KEEP, mpwc_run_sink(run), error) ||
        !mpwc_run_seal(run, error))
        return false;
    release_memory(sorter);
    sorter->spilled_bytes += mpwc_run_bytes(run);
    g_ptr_array_set_size(sorter->runs, (int)(sorter->runs->len - runs));
    g_ptr_array_add(sorter->runs, g_steal_pointer(&run));
    return true;
}

static size_t fan_in(const MpwcSorter *sorter)
{
    return CLAMP(sorter->config.budget / (2 * MPWC_RUN_BUFFER), FAN_IN_LEAST, FAN_IN_MOST);
}

static bool spill(void *self, GError **error)
{
    MpwcSorter *sorter = self;
    if (!write_run(sorter, 0, error))
        return false;
    /* Runs carry like the digits of a number, so each record is merged log(spills) times. */
    for (uint64_t count = ++sorter->spills; count % fan_in(sorter) == 0; count /= fan_in(sorter)) {
        if (!write_run(sorter, fan_in(sorter), error))
            return false;
    }
    return true;
}

static double fullness(const void *self)
{
    const MpwcSorter *sorter = self;
    double bytes = (double)(sorter->record_bytes + sorter->n * MPWC_RADIX_OVERHEAD);
    return MAX(bytes / (double)sorter->config.budget, (double)sorter->n / INT32_MAX);
}

static bool add(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    MpwcSorter *sorter = self;
    size_t bytes = n * MPWC_HEADER_LONG + MPWC_PADDING;
    for (size_t i = 0; i < n; i++)
        bytes += records[i].word.size;
    mpwc_pages_reserve(&sorter->records, sorter->record_bytes + bytes);
    uint8_t *base = sorter->records.data, *end = base + sorter->record_bytes;
    for (size_t i = 0; i < n; i++)
        end = mpwc_record_encode(end, &records[i]);
    sorter->record_bytes = (size_t)(end - base);
    sorter->n += n;
    return fullness(sorter) < 1 || spill(sorter, error);
}

MpwcInbox mpwc_sorter_inbox(MpwcSorter *sorter)
{
    return (MpwcInbox){{add, sorter}, fullness, spill};
}

bool mpwc_sorter_read(MpwcSorter *sorter, MpwcRecordSink sink, GError **error)
{
    const GPtrArray *runs = sorter->runs;
    if (runs->len > 0 && sorter->n > 0 && !write_run(sorter, 0, error))
        return false;
    while (runs->len > fan_in(sorter)) {
        if (!write_run(sorter, MIN(fan_in(sorter), runs->len - fan_in(sorter) + 1), error))
            return false;
    }
    return read_from(sorter, runs->len, MPWC_TAGS_SETTLE, sink, error);
}

uint64_t mpwc_sorter_records(const MpwcSorter *sorter)
{
    uint64_t records = sorter->n;
    for (guint i = 0; i < sorter->runs->len; i++)
        records += mpwc_run_records(sorter->runs->pdata[i]);
    return records;
}

uint64_t mpwc_sorter_spilled_bytes(const MpwcSorter *sorter)
{
    return sorter->spilled_bytes;
}
