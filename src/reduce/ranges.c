#include "reduce/ranges.h"

/* 256 samples a range leave it within about 6% of its share. Few ranks can afford more. */
#define SAMPLES_EACH   ((size_t)256)
#define SAMPLES_IN_ALL ((size_t)8192)
/* A cut need not be a whole word. Only words that share more than this can unbalance the ranges. */
#define CUT_BYTES ((size_t)512)

typedef struct {
    uint64_t major, prefix;
    MpwcRecord record;
} Key;

struct MpwcRanges {
    MpwcOrder order;
    GArray *keys;
};

size_t mpwc_ranges_sample_size(uint32_t ranks)
{
    return MAX(SAMPLES_EACH, SAMPLES_IN_ALL / ranks);
}

void mpwc_ranges_sample(MpwcBuffer *sample, const MpwcRecord *records, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        record.word.size = MIN(record.word.size, CUT_BYTES);
        mpwc_records_encode(sample, &record, 1);
    }
}

MPWC_INLINE Key make_key(uint64_t major, MpwcRecord record)
{
    return (Key){major, mpwc_load_prefix(record.word.data, MIN(record.word.size, 8)), record};
}

MPWC_INLINE bool precedes(const Key *a, const Key *b)
{
    if (G_UNLIKELY((a->major == b->major) & (a->prefix == b->prefix)))
        return mpwc_bytes_compare(a->record.word, b->record.word) < 0;
    return (a->major < b->major) | ((a->major == b->major) & (a->prefix < b->prefix));
}

static int compare_keys(gconstpointer a, gconstpointer b)
{
    return (int)precedes(b, a) - (int)precedes(a, b);
}

MpwcRanges *mpwc_ranges_new(const MpwcOrder *order, MpwcBytes cuts)
{
    MpwcRanges *ranges = g_new(MpwcRanges, 1);
    *ranges = (MpwcRanges){*order, g_array_new(FALSE, FALSE, sizeof(Key))};
    for (MpwcRecord record; mpwc_record_next(&cuts, &record);) {
        uint64_t major;
        mpwc_order_majors(order, &record, 1, &major);
        Key key = make_key(major, record);
        g_array_append_val(ranges->keys, key);
    }
    return ranges;
}

void mpwc_ranges_free(MpwcRanges *ranges)
{
    g_array_unref(ranges->keys);
    g_free(ranges);
}

void mpwc_ranges_choose(const MpwcOrder *order, MpwcGrouping grouping, MpwcBytes samples,
                        MpwcBuffer *cuts)
{
    g_autoptr(MpwcRanges) all = mpwc_ranges_new(order, samples);
    g_array_sort(all->keys, compare_keys);
    for (uint32_t rank = 1; rank < grouping.ranks && all->keys->len > 0; rank++) {
        const Key *cut = &g_array_index(all->keys, Key,
                                        (guint)(mpwc_group_start(grouping, rank) * all->keys->len));
        mpwc_records_encode(cuts, &cut->record, 1);
    }
}

static void route(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcRanges *ranges = self;
    const Key *cuts = (const Key *)(const void *)ranges->keys->data;
    uint64_t majors[MPWC_RECORD_BATCH];
    mpwc_order_majors(&ranges->order, records, n, majors);
    for (size_t i = 0; i < n; i++) {
        Key key = make_key(majors[i], records[i]);
        /* Counts the cuts at or before the key, in steps that do not depend on it. */
        uint32_t passed = 0;
        for (uint32_t left = ranges->keys->len; left > 0; left /= 2)
            passed += (left - left / 2) * !precedes(&key, &cuts[passed + left / 2]);
        ranks[i] = passed;
    }
}

MpwcRouter mpwc_ranges_router(const MpwcRanges *ranges)
{
    return (MpwcRouter){route, ranges};
}
