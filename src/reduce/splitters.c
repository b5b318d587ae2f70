#include "reduce/splitters.h"

#include "reduce/prefix.h"

/* Searches that run side by side, so that their loads overlap. */
#define ABREAST 12

typedef struct {
    size_t offset; /* in `text` */
    uint32_t size;
    uint32_t ties; /* the splitters from this one on that have its prefix */
} Splitter;

struct MpwcSplitters {
    MpwcBuffer text;
    GArray *all;      /* of Splitter */
    GArray *prefixes; /* of MpwcPrefix: for each splitter, and then one that none is above */
    size_t depth;     /* the bytes that all splitters share, and that prefixes leave out */

    /* The prefixes again, in halves, as a full tree: node k has the children 2k and 2k + 1. */
    uint64_t *high, *low;
    unsigned levels;
};

MpwcSplitters *mpwc_splitters_new(void)
{
    MpwcSplitters *splitters = g_new0(MpwcSplitters, 1);
    splitters->all = g_array_new(TRUE, TRUE, sizeof(Splitter));
    splitters->prefixes = g_array_new(FALSE, FALSE, sizeof(MpwcPrefix));
    g_array_append_vals(splitters->prefixes, &(MpwcPrefix){MPWC_PREFIX_MAX}, 1);
    return splitters;
}

void mpwc_splitters_free(MpwcSplitters *splitters)
{
    mpwc_buffer_clear(&splitters->text);
    g_array_unref(splitters->all);
    g_array_unref(splitters->prefixes);
    g_free(splitters->high);
    g_free(splitters);
}

static MpwcBytes word_at(const MpwcSplitters *splitters, size_t i)
{
    const Splitter *splitter = &g_array_index(splitters->all, Splitter, i);
    return (MpwcBytes){splitters->text.data + splitter->offset, splitter->size};
}

MpwcBytes mpwc_splitters_stem(const MpwcSplitters *splitters, size_t bucket)
{
    if (bucket == 0 || bucket == splitters->all->len)
        return (MpwcBytes){mpwc_mask_ramp, 0};
    MpwcBytes stem = word_at(splitters, bucket - 1);
    stem.size--;
    stem.size = mpwc_bytes_shared(stem, word_at(splitters, bucket));
    return stem;
}

static void plant_tree(MpwcSplitters *splitters)
{
    const size_t total = splitters->all->len;
    splitters->levels = g_bit_storage(total);
    const size_t leaves = (size_t)1 << splitters->levels;
    splitters->high = g_renew(uint64_t, splitters->high, 2 * leaves);
    splitters->low = splitters->high + leaves;
    for (size_t p = 1; p < leaves; p++) {
        const MpwcPrefix prefix = g_array_index(splitters->prefixes, MpwcPrefix, MIN(p - 1, total));
        const size_t node = (leaves + p) >> (__builtin_ctzll(p) + 1);
        splitters->high[node] = (uint64_t)(prefix >> 64);
        splitters->low[node] = (uint64_t)prefix;
    }
}

void mpwc_splitters_insert(MpwcSplitters *splitters, size_t bucket, const MpwcBytes *endings,
                           size_t n)
{
    g_autofree Splitter *added = g_new0(Splitter, n);
    g_autofree MpwcPrefix *blank = g_new0(MpwcPrefix, n);
    g_auto(MpwcBuffer) stem = {0};
    mpwc_buffer_append_padded(&stem, mpwc_splitters_stem(splitters, bucket));
    for (size_t i = 0; i < n; i++) {
        added[i] = (Splitter){splitters->text.size, (uint32_t)(stem.size + endings[i].size)};
        mpwc_buffer_append_padded(&splitters->text, mpwc_buffer_bytes(&stem));
        mpwc_buffer_append_padded(&splitters->text, endings[i]);
    }
    g_array_insert_vals(splitters->all, (guint)bucket, added, (guint)n);
    g_array_insert_vals(splitters->prefixes, (guint)bucket, blank, (guint)n);

    const size_t total = splitters->all->len;
    const size_t depth = mpwc_bytes_shared(word_at(splitters, 0), word_at(splitters, total - 1));
    const bool kept = depth == splitters->depth;
    splitters->depth = depth;

    Splitter *all = &g_array_index(splitters->all, Splitter, 0);
    MpwcPrefix *prefixes = &g_array_index(splitters->prefixes, MpwcPrefix, 0);
    for (size_t i = kept ? bucket + n : total; i-- > 0;) {
        if (!kept || i >= bucket)
            prefixes[i] = mpwc_prefix_of(mpwc_bytes_after(word_at(splitters, i), depth));
        else if (prefixes[i] != prefixes[bucket - 1])
            break;
        all[i].ties = 1 + (prefixes[i] == prefixes[i + 1] ? all[i + 1].ties : 0);
    }
    plant_tree(splitters);
}

/* Never smaller for a larger word. */
static MpwcPrefix prefix_past_depth(const MpwcSplitters *splitters, MpwcBytes word)
{
    const size_t depth = splitters->depth;
    int order = mpwc_bytes_compare((MpwcBytes){word.data, MIN(word.size, depth)},
                                   (MpwcBytes){splitters->text.data, depth});
    return order < 0   ? 0
           : order > 0 ? MPWC_PREFIX_MAX
                       : mpwc_prefix_of(mpwc_bytes_after(word, depth));
}

/* Moves each record past the splitters that have its prefix but are smaller. */
static void break_ties(const MpwcSplitters *splitters, const MpwcRecord *records, uint8_t *tied,
                       size_t n, uint32_t *buckets)
{
    uint32_t left[MPWC_RECORD_BATCH];
    for (size_t t = 0; t < n; t++)
        left[tied[t]] = g_array_index(splitters->all, Splitter, buckets[tied[t]]).ties;
    while (n > 0) {
        size_t still = 0;
        for (size_t t = 0; t < n; t++) {
            const uint8_t i = tied[t];
            bool past =
                mpwc_padded_precedes(word_at(splitters, buckets[i] + left[i] / 2), records[i].word);
            buckets[i] += (left[i] - left[i] / 2) & -(uint32_t)past;
            left[i] /= 2;
            tied[still] = i;
            still += left[i] > 0;
        }
        n = still;
    }
}

/* Counts the prefixes below each of ABREAST others, in steps that do not depend on them. */
MPWC_INLINE void search(const MpwcSplitters *splitters, const MpwcPrefix *others, uint32_t *below)
{
    MpwcPrefix own[ABREAST];
    memcpy(own, others, sizeof own);
    const uint64_t *high = splitters->high, *low = splitters->low;
    size_t nodes[ABREAST];
    for (size_t i = 0; i < ABREAST; i++)
        nodes[i] = 1;
    for (unsigned level = splitters->levels; level > 0; level--) {
        for (size_t i = 0; i < ABREAST; i++)
            nodes[i] = mpwc_prefix_descend(nodes[i], &high[nodes[i]], &low[nodes[i]], &own[i]);
    }
    for (size_t i = 0; i < ABREAST; i++)
        below[i] = (uint32_t)(nodes[i] - ((size_t)1 << splitters->levels));
}

void mpwc_splitters_find(const MpwcSplitters *splitters, const MpwcRecord *records, size_t n,
                         uint32_t buckets[MPWC_RECORD_BATCH])
{
    const MpwcPrefix *prefixes = &g_array_index(splitters->prefixes, MpwcPrefix, 0);
    const uint32_t total = splitters->all->len;
    memset(buckets, 0, n * sizeof *buckets);
    if (total == 0)
        return;
    MpwcPrefix own[MPWC_RECORD_BATCH + ABREAST];
    uint32_t below[MPWC_RECORD_BATCH + ABREAST];
    for (size_t i = 0; i < n; i++)
        own[i] = splitters->depth == 0 ? mpwc_prefix_of(records[i].word)
                                       : prefix_past_depth(splitters, records[i].word);

    for (size_t i = n; i % ABREAST != 0; i++)
        own[i] = 0;
    for (size_t i = 0; i < n; i += ABREAST)
        search(splitters, own + i, below + i);
    memcpy(buckets, below, n * sizeof *buckets);

    uint8_t tied[MPWC_RECORD_BATCH];
    size_t n_tied = 0;
    for (size_t i = 0; i < n; i++) {
        tied[n_tied] = (uint8_t)i;
        n_tied += (prefixes[buckets[i]] == own[i]) & (buckets[i] < total);
    }
    break_ties(splitters, records, tied, n_tied, buckets);
}

size_t mpwc_splitters_bytes(const MpwcSplitters *splitters)
{
    return splitters->text.size + splitters->all->len * (sizeof(Splitter) + 3 * sizeof(MpwcPrefix));
}
