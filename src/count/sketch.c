#include "count/sketch.h"

#include "base/pages.h"
#include "count/cells.h"

#define RECENT_CELLS ((size_t)4096)

/* The words of 64 bits in one sum: enough to hide its latency, and little beside the budget. */
#define SUM_WORDS ((size_t)1 << 17)

/* One cell in this many is above the level that is taken for noise. */
#define NOISY_SHARE 16
/* A floor that lets this many times k cells through costs little more than a tight one. */
#define SPARE_FACTOR 4

/* In this many words of prose, even the pairs come fewer than this many times each. */
#define MANY_WORDS ((uint64_t)1 << 21)
#define REPEATS    4

typedef struct {
    uint64_t document, place;
} Visit;

struct MpwcSketch {
    MpwcPages pages;
    MpwcCell *cells;
    size_t n;
    bool once;
    uint64_t added, used; /* words; cells that are not 0 */
    uint64_t fingerprint;
    uint32_t places[MPWC_BATCH_WORDS];
    Visit recent[RECENT_CELLS];
};

MpwcSketch *mpwc_sketch_new(size_t cells, bool once)
{
    g_assert(cells > 0 && cells <= MPWC_CELLS_LIMIT);
    MpwcSketch *sketch = g_new0(MpwcSketch, 1);
    mpwc_pages_reserve(&sketch->pages, cells * sizeof(MpwcCell));
    sketch->cells = (void *)sketch->pages.data;
    sketch->n = cells;
    sketch->once = once;
    return sketch;
}

void mpwc_sketch_free(MpwcSketch *sketch)
{
    mpwc_pages_clear(&sketch->pages);
    g_free(sketch);
}

/* A document need add to a cell only once. A visit that is forgotten only loosens the bound. */
static size_t drop_revisits(MpwcSketch *sketch, const MpwcBatch *words)
{
    size_t kept = 0;
    for (size_t i = 0; i < words->n; i++) {
        const Visit visit = {words->values[i], sketch->places[i]};
        Visit *last = &sketch->recent[visit.place % RECENT_CELLS];
        sketch->places[kept] = sketch->places[i];
        kept += (last->document != visit.document) | (last->place != visit.place);
        *last = visit;
    }
    return kept;
}

void mpwc_sketch_add(MpwcSketch *sketch, const MpwcBatch *words)
{
    MpwcCell *cells = sketch->cells;
    sketch->fingerprint +=
        mpwc_find_cells(words, cells, sketch->n, 8 * sizeof *cells, sketch->places);
    const size_t n = sketch->once ? drop_revisits(sketch, words) : words->n;
    size_t used = 0;
    for (size_t i = 0; i < n; i++) {
        MpwcCell *cell = &cells[sketch->places[i]];
        used += *cell == 0;
        *cell = (MpwcCell)(*cell + (*cell < MPWC_CELL_MOST));
    }
    sketch->added += n;
    sketch->used += used;
}

bool mpwc_sketch_is_repetitive(const MpwcSketch *sketch, size_t few)
{
    /* In a fuller sketch, the cells say little about the number of words. */
    return sketch->added >= MAX(MANY_WORDS, REPEATS * sketch->used) &&
           sketch->used <= MIN(few, sketch->n / 2);
}

uint64_t mpwc_sketch_fingerprint(const MpwcSketch *sketch)
{
    return sketch->fingerprint;
}

const MpwcCell *mpwc_sketch_cells(const MpwcSketch *sketch, size_t *n)
{
    *n = sketch->n;
    return sketch->cells;
}

/* Cells travel in fields of `bits`, which no sum overflows. Each field of the words holds a run of
 * cells, so that the loops vectorize. */
static void sum_run(MpwcCell *cells, size_t n, MpwcCell enough, unsigned bits, uint64_t *words,
                    MpwcSummer summer)
{
    const size_t fields = 64 / bits, run = (n + fields - 1) / fields;
    const uint64_t mask = UINT64_MAX >> (64 - bits);
    memset(words, 0, run * sizeof *words);
    for (size_t from = 0, shift = 0; from < n; from += run, shift += bits) {
        for (size_t i = 0, end = MIN(run, n - from); i < end; i++)
            words[i] |= (uint64_t)MIN(cells[from + i], enough) << shift;
    }
    summer.sum(summer.self, words, run);
    for (size_t from = 0, shift = 0; from < n; from += run, shift += bits) {
        for (size_t i = 0, end = MIN(run, n - from); i < end; i++)
            cells[from + i] = (MpwcCell)MIN(words[i] >> shift & mask, MPWC_CELL_MOST);
    }
}

void mpwc_sketch_sum(MpwcSketch *sketch, MpwcCell enough, MpwcSummer summer)
{
    MpwcCell most = 1;
    for (size_t i = 0; i < sketch->n; i++)
        most = MAX(most, sketch->cells[i]);
    uint64_t sums[] = {MIN(most, enough), sketch->fingerprint};
    summer.sum(summer.self, sums, G_N_ELEMENTS(sums));
    sketch->fingerprint = sums[1];

    const unsigned bits = g_bit_storage(sums[0]);
    const size_t step = SUM_WORDS * (64 / bits);
    g_autofree uint64_t *words = g_new(uint64_t, SUM_WORDS);
    for (size_t from = 0; from < sketch->n; from += step)
        sum_run(sketch->cells + from, MIN(step, sketch->n - from), enough, bits, words, summer);
}

/* The kth largest of the values that the histogram counts, or 0 if there are fewer. */
static MpwcCell kth_largest(const uint32_t *histogram, uint64_t k)
{
    MpwcCell value = MPWC_CELL_MOST;
    for (uint64_t reached = histogram[value]; reached < k && value > 0;)
        reached += histogram[--value];
    return value;
}

MpwcCell mpwc_sketch_guess_floor(const MpwcSketch *sketch, uint64_t k)
{
    if (k > sketch->n)
        return 0;
    g_autofree uint32_t *histogram = g_new0(uint32_t, MPWC_CELL_MOST + 1);
    for (size_t i = 0; i < sketch->n; i++)
        histogram[sketch->cells[i]]++;
    /* The kth cell holds one frequent word, and noise: the rare ones that share it. */
    const int noise = kth_largest(histogram, sketch->n / NOISY_SHARE + 1);
    const int likely = kth_largest(histogram, k) - noise;
    const int ample = kth_largest(histogram, SPARE_FACTOR * k);
    return likely > noise ? (MpwcCell)CLAMP(ample, noise + 1, likely) : 0;
}
