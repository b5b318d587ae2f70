#include "report/census.h"

static MpwcBytes group_of(const MpwcCommonWord *word)
{
    return (MpwcBytes){word->group, word->group_size};
}

static MpwcBytes word_of(const MpwcCommonWord *word)
{
    return (MpwcBytes){word->word, word->word_size};
}

static bool precedes(const MpwcCommonWord *a, const MpwcCommonWord *b)
{
    if (a->count != b->count)
        return a->count > b->count;
    const int order = mpwc_bytes_compare(group_of(a), group_of(b));
    return (order != 0 ? order : mpwc_bytes_compare(word_of(a), word_of(b))) < 0;
}

void mpwc_census_offer(MpwcCensus *census, const MpwcCommonWord *word)
{
    MpwcCommonWord *list = census->commonest;
    size_t at = census->n;
    while (at > 0 && precedes(word, &list[at - 1]))
        at--;
    if (at == MPWC_COMMONEST)
        return;
    census->n = MIN(census->n + 1, MPWC_COMMONEST);
    memmove(list + at + 1, list + at, (census->n - 1 - at) * sizeof *list);
    list[at] = *word;
}

static void consider(MpwcCensus *census, MpwcRecord record, bool grouped)
{
    const MpwcBytes group = grouped ? mpwc_key_group(record.word) : (MpwcBytes){0};
    const MpwcBytes word = mpwc_bytes_after(record.word, group.size);
    MpwcCommonWord kept = {record.count, (uint32_t)MIN(group.size, sizeof kept.group),
                           (uint32_t)MIN(word.size, sizeof kept.word)};
    if (grouped) {
        memcpy(kept.group, group.data, kept.group_size);
        kept.group[kept.group_size - 1] = '\t';
    }
    memcpy(kept.word, word.data, kept.word_size);
    mpwc_census_offer(census, &kept);
}

/* For a key that ties with the last on the list. False if only what is kept of it can tell. */
static bool sorts_after(MpwcBytes key, const MpwcCommonWord *last)
{
    const MpwcBytes group = group_of(last);
    if (group.size > MPWC_KEPT_BYTES)
        return false;
    if (group.size > 0 && !mpwc_key_is_in(key, group))
        return mpwc_bytes_compare(key, group) > 0;
    return mpwc_bytes_compare(mpwc_bytes_after(key, group.size), word_of(last)) > 0;
}

/* A key sorts after the last on the list if its first bytes, as a number, are above this. */
static uint64_t start_limit(const MpwcCommonWord *last)
{
    uint8_t start[2 * sizeof(uint64_t)] = {0};
    const size_t group = MIN(last->group_size, sizeof(uint64_t));
    memcpy(start, last->group, group);
    memcpy(start + group, last->word, MIN(last->word_size, sizeof(uint64_t)));
    return mpwc_load_prefix(start, sizeof(uint64_t));
}

static void add_to_list(MpwcCensus *census, const MpwcRecord *records, size_t n, bool grouped,
                        uint64_t least)
{
    const MpwcCommonWord *last = &census->commonest[MPWC_COMMONEST - 1];
    const uint64_t floor = last->count, limit = start_limit(last);
    least = MAX(least, floor);
    for (const MpwcRecord *record = records; record < records + n; record++) {
        if (G_LIKELY(record->count < least))
            continue;
        /* Where all words are equally rare, each ties with the last. Its start settles most. */
        const MpwcBytes key = record->word;
        if (record->count == floor &&
            (mpwc_load_prefix(key.data, MIN(key.size, sizeof limit)) > limit ||
             sorts_after(key, last)))
            continue;
        consider(census, *record, grouped);
    }
}

void mpwc_census_add(MpwcCensus *census, const MpwcRecord *records, size_t n, bool grouped,
                     uint64_t least)
{
    for (size_t i = 0; i < n; i++) {
        const uint64_t count = records[i].count;
        if (G_LIKELY(count < MPWC_HISTOGRAM_EXACT)) {
            census->histogram.words[count] += count >= least;
        } else if (count >= least) {
            const size_t bucket = mpwc_histogram_bucket(count);
            census->histogram.words[bucket]++;
            census->most[bucket] = MAX(census->most[bucket], count);
            census->not_least[bucket] = MAX(census->not_least[bucket], ~count);
        }
    }
    add_to_list(census, records, n, grouped, least);
}

GArray *mpwc_census_curve(const MpwcCensus *census, uint64_t limit)
{
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(MpwcStretch));
    uint64_t above = 0;
    for (size_t bucket = MPWC_HISTOGRAM_BUCKETS - 1; bucket > 0 && above < limit; bucket--) {
        const bool exact = bucket < MPWC_HISTOGRAM_EXACT;
        MpwcStretch stretch = {above + 1, above + census->histogram.words[bucket],
                               exact ? bucket : census->most[bucket],
                               exact ? bucket : ~census->not_least[bucket]};
        above = stretch.last;
        stretch.last = MIN(stretch.last, limit);
        if (stretch.first <= stretch.last && (exact || above < limit)) {
            g_array_append_val(curve, stretch);
            continue;
        }
        /* The bucket's least count may be that of a word past the limit. */
        for (uint64_t rank = stretch.first; rank <= MIN(stretch.last, census->n); rank++) {
            const uint64_t count = census->commonest[rank - 1].count;
            g_array_append_vals(curve, &(MpwcStretch){rank, rank, count, count}, 1);
        }
    }
    return curve;
}
