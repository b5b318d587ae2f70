#include "shuffle/ranges.h"

#include "base/key.h"

/* 256 samples a rank leave it within about 6% of its share. Few ranks can afford more. */
#define SAMPLES_EACH   ((size_t)256)
#define SAMPLES_IN_ALL ((size_t)8192)
/* A splitter need not be a whole word. Only words that share more than this can unbalance ranges.
 */
#define SPLITTER_BYTES ((size_t)512)

struct MpwcRanges {
    MpwcOrderKind order;
    MpwcBuffer encoded;
    GArray *splitters; /* of MpwcRecord */
    uint64_t *keys;    /* theirs, and then UINT64_MAX up to `size`, a power of two */
    uint32_t *ties;    /* for each, the end of those with its key */
    size_t size;
    MpwcBytes stem; /* what all splitters start with, and their keys leave out */
};

size_t mpwc_ranges_sample_size(uint32_t ranks)
{
    return MAX(SAMPLES_EACH, SAMPLES_IN_ALL / ranks);
}

static MPWC_CHECKED bool take_sample(void *self, const MpwcRecord *records, size_t n,
                                     G_GNUC_UNUSED GError **error)
{
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        record.word.size = MIN(record.word.size, SPLITTER_BYTES);
        mpwc_records_encode(self, &record, 1);
    }
    return true;
}

MpwcRecordSink mpwc_ranges_sampler(MpwcBuffer *sample)
{
    return (MpwcRecordSink){take_sample, sample};
}

static void halve(MpwcThinning *thinning)
{
    g_auto(MpwcBuffer) all = thinning->sample;
    thinning->sample = (MpwcBuffer){0};
    MpwcBytes rest = mpwc_buffer_bytes(&all);
    MpwcRecord record;
    for (size_t i = 0; mpwc_record_next(&rest, &record); i++)
        mpwc_records_encode(&thinning->sample, &record, i % 2 == 0);
    thinning->n /= 2;
    thinning->halvings++;
}

static MPWC_CHECKED bool thin(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    MpwcThinning *thinning = self;
    for (size_t i = 0; i < n; i++) {
        if ((thinning->seen++ & (((uint64_t)1 << thinning->halvings) - 1)) != 0)
            continue;
        if (!take_sample(&thinning->sample, &records[i], 1, error))
            return false;
        if (++thinning->n == 2 * thinning->wanted)
            halve(thinning);
    }
    return true;
}

MpwcRecordSink mpwc_ranges_thinner(MpwcThinning *thinning)
{
    return (MpwcRecordSink){thin, thinning};
}

/* The bytes of a record that the order goes by before it goes by the count. */
MPWC_INLINE MpwcBytes lead_of(MpwcOrderKind order, const MpwcRecord *record)
{
    return order == MPWC_BY_GROUP_COUNT ? mpwc_key_group(record->word)
           : order == MPWC_BY_COUNT     ? (MpwcBytes){record->word.data, 0}
                                        : record->word;
}

static int compare_records(gconstpointer left, gconstpointer right, gpointer kind)
{
    const MpwcRecord *a = left, *b = right;
    const MpwcOrderKind order = *(const MpwcOrderKind *)kind;
    if (order != MPWC_BY_WORD && a->count != b->count &&
        (order == MPWC_BY_COUNT || mpwc_bytes_equal(lead_of(order, a), lead_of(order, b))))
        return a->count > b->count ? -1 : 1;
    return mpwc_bytes_compare(a->word, b->word);
}

/* Never falls as the order goes on, and tells most records apart. */
MPWC_INLINE uint64_t key_of(const MpwcRanges *ranges, const MpwcRecord *record)
{
    if (ranges->order == MPWC_BY_COUNT) {
        uint64_t prefix = mpwc_load_prefix(record->word.data, MIN(record->word.size, 8));
        return record->count < UINT8_MAX ? (UINT8_MAX - record->count) << 56 | prefix >> 8 : 0;
    }
    const MpwcBytes stem = ranges->stem;
    MpwcBytes lead = lead_of(ranges->order, record);
    if (stem.size > 0 && !mpwc_bytes_have_prefix(lead, (const char *)stem.data, stem.size))
        return mpwc_bytes_compare(lead, stem) < 0 ? 0 : UINT64_MAX;
    lead = mpwc_bytes_after(lead, stem.size);
    return mpwc_load_prefix(lead.data, MIN(lead.size, 8));
}

static MpwcBytes find_stem(MpwcOrderKind order, const MpwcRecord *splitters, size_t n)
{
    if (n == 0)
        return (MpwcBytes){0};
    const MpwcBytes first = lead_of(order, splitters), last = lead_of(order, splitters + n - 1);
    return (MpwcBytes){first.data, mpwc_bytes_shared(first, last)};
}

static GArray *decode_all(MpwcBytes encoded)
{
    GArray *records = g_array_new(FALSE, FALSE, sizeof(MpwcRecord));
    for (MpwcRecord record; mpwc_record_next(&encoded, &record);)
        g_array_append_val(records, record);
    return records;
}

void mpwc_ranges_choose(MpwcOrderKind order, MpwcBytes samples, const double *fractions, size_t n,
                        MpwcBuffer *splitters)
{
    g_autoptr(GArray) all = decode_all(samples);
    g_array_sort_with_data(all, compare_records, &order);
    for (size_t i = 0; i < n && all->len > 0; i++)
        mpwc_records_encode(splitters,
                            &g_array_index(all, MpwcRecord, (guint)(fractions[i] * all->len)), 1);
}

MpwcRanges *mpwc_ranges_new(MpwcOrderKind order, MpwcBytes splitters)
{
    MpwcRanges *ranges = g_new0(MpwcRanges, 1);
    ranges->order = order;
    mpwc_buffer_append(&ranges->encoded, splitters.data, splitters.size);
    ranges->splitters = decode_all(mpwc_buffer_bytes(&ranges->encoded));
    const uint32_t n = ranges->splitters->len;
    ranges->stem = find_stem(order, (const void *)ranges->splitters->data, n);
    ranges->size = (size_t)1 << g_bit_storage(n);
    ranges->keys = g_new(uint64_t, ranges->size);
    ranges->ties = g_new(uint32_t, ranges->size);
    for (uint32_t i = (uint32_t)ranges->size; i-- > 0;) {
        ranges->keys[i] =
            i < n ? key_of(ranges, &g_array_index(ranges->splitters, MpwcRecord, i)) : UINT64_MAX;
        bool tied = i + 1 < n && ranges->keys[i] == ranges->keys[i + 1];
        ranges->ties[i] = tied ? ranges->ties[i + 1] : MIN(i + 1, n);
    }
    return ranges;
}

void mpwc_ranges_free(MpwcRanges *ranges)
{
    mpwc_buffer_clear(&ranges->encoded);
    g_array_unref(ranges->splitters);
    g_free(ranges->keys);
    g_free(ranges->ties);
    g_free(ranges);
}

MpwcBytes mpwc_ranges_splitter(const MpwcRanges *ranges, uint32_t range)
{
    if (range == 0 || range > ranges->splitters->len)
        return (MpwcBytes){0};
    return g_array_index(ranges->splitters, MpwcRecord, range - 1).word;
}

/* For a record with the same key as the splitter `first`. */
static uint32_t break_tie(const MpwcRanges *ranges, const MpwcRecord *record, uint32_t first)
{
    MpwcOrderKind order = ranges->order;
    for (uint32_t end = ranges->ties[first]; first < end;) {
        uint32_t middle = (first + end) / 2;
        if (compare_records(record, &g_array_index(ranges->splitters, MpwcRecord, middle), &order) <
            0)
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

void mpwc_ranges_find(const MpwcRanges *ranges, const MpwcRecord *records, size_t n,
                      uint32_t *found)
{
    const uint64_t *splitters = ranges->keys;
    uint64_t keys[MPWC_RECORD_BATCH];
    for (size_t i = 0; i < n; i++) {
        keys[i] = key_of(ranges, &records[i]);
        found[i] = 0;
    }
    /* A level at a time, so that no search waits for its own last step. */
    for (uint32_t step = (uint32_t)ranges->size / 2; step > 0; step /= 2) {
        for (size_t i = 0; i < n; i++)
            found[i] += step & -(uint32_t)(splitters[found[i] + step - 1] < keys[i]);
    }
    for (size_t i = 0; i < n; i++) {
        if (G_UNLIKELY(splitters[found[i]] == keys[i]))
            found[i] = break_tie(ranges, &records[i], found[i]);
    }
}
