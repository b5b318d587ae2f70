#include "words/ngrams.h"

#include "base/buffer.h"
#include "words/memo.h"

static const uint8_t opening[MPWC_PADDING + sizeof "<s>"] = "<s>";
static const uint8_t closing[MPWC_PADDING + sizeof "</s>"] = "</s>";
#define MARKER(padded) ((MpwcBytes){padded, sizeof(padded) - MPWC_PADDING - 1})

#define CAPACITY (MPWC_NGRAM_LIMIT + MPWC_BATCH_WORDS)

/* Words are copied into `joined` with one space after each, so that an n-gram is just the bytes
 * from one word's start to a later one's end. */
struct MpwcNgrams {
    const MpwcWordRules *rules;
    MpwcPassage words;
    size_t next_word;

    /* The span under way. */
    bool open;
    uint64_t span;

    MpwcBuffer joined;
    size_t n, carried; /* the first words were there before, and end no new n-gram */
    uint32_t starts[CAPACITY + 1];
    uint32_t depths[CAPACITY]; /* the words in the longest run that ends with each */
    uint64_t word_documents[CAPACITY];
    uint64_t sums[CAPACITY + 1]; /* the polynomial hash of all the words before each */

    MpwcExtent extents[MPWC_BATCH_WORDS];
    uint64_t documents[MPWC_BATCH_WORDS];
    uint32_t hashes[MPWC_BATCH_WORDS];
};

MpwcNgrams *mpwc_ngrams_new(const MpwcWordRules *rules)
{
    MpwcNgrams *ngrams = g_new0(MpwcNgrams, 1);
    ngrams->rules = rules;
    return ngrams;
}

void mpwc_ngrams_free(MpwcNgrams *ngrams)
{
    mpwc_buffer_clear(&ngrams->joined);
    g_free(ngrams);
}

void mpwc_ngrams_begin(MpwcNgrams *ngrams, const MpwcPassage *words)
{
    ngrams->words = *words;
    ngrams->next_word = 0;
}

bool mpwc_ngrams_is_done(const MpwcNgrams *ngrams)
{
    return ngrams->next_word == ngrams->words.batch.n;
}

/* Keeps only the last words of the open span, which start n-grams that are still to come or are
 * needed to close it. So `joined` never holds much more than a span, and its offsets fit in 32
 * bits. */
static void carry_over(MpwcNgrams *ngrams)
{
    const size_t n = ngrams->n, reach = ngrams->rules->ngram - 1;
    const size_t kept = ngrams->open ? MAX(MIN(ngrams->depths[n - 1], reach), 1) : 0;
    const uint32_t dropped = ngrams->starts[n - kept];
    for (size_t to = 0, from = n - kept; to < kept; to++, from++) {
        ngrams->starts[to] = ngrams->starts[from] - dropped;
        ngrams->depths[to] = ngrams->depths[from];
        ngrams->word_documents[to] = ngrams->word_documents[from];
    }
    mpwc_buffer_drop(&ngrams->joined, dropped);
    ngrams->n = ngrams->carried = kept;
    ngrams->starts[kept] = (uint32_t)ngrams->joined.size;
}

/* Joins words [from, to) of the batch. A word goes on from the one before if `numbers` is NULL or
 * has the same for both; the first, if `continues`. */
static void join(MpwcNgrams *ngrams, MpwcBatch words, const uint64_t *numbers, size_t from,
                 size_t to, bool continues)
{
    const size_t first = ngrams->n;
    size_t size = ngrams->joined.size;
    /* The words lie in order, perhaps with nothing between them. */
    mpwc_buffer_reserve(&ngrams->joined,
                        words.extents[to - 1].end - words.extents[from].start + to - from);
    uint8_t *joined = ngrams->joined.data;
    uint32_t depth = continues ? ngrams->depths[first - 1] : 0;
    uint64_t span = numbers != NULL ? numbers[from] : 0;
    for (size_t i = from, n = first; i < to; i++, n++) {
        const MpwcBytes word = mpwc_batch_word(&words, i);
        const uint64_t its_span = numbers != NULL ? numbers[i] : 0;
        /* Masks, as a branch would be mispredicted once a line. */
        depth &= -(uint32_t)(its_span == span);
        depth = (depth + 1) & -(uint32_t)(word.data[0] != MPWC_STOPPED);
        span = its_span;
        memcpy(joined + size, word.data, 2 * sizeof(MpwcLane));
        if (G_UNLIKELY(word.size > 2 * sizeof(MpwcLane)))
            memcpy(joined + size, word.data, word.size);
        size += word.size;
        joined[size++] = ' ';
        ngrams->depths[n] = depth;
        ngrams->starts[n + 1] = (uint32_t)size;
    }
    g_assert(size <= UINT32_MAX);
    if (words.values != NULL)
        memcpy(ngrams->word_documents + first, words.values + from, (to - from) * sizeof(uint64_t));
    ngrams->joined.size = size;
    ngrams->n += to - from;
}

static MpwcBytes joined_word(const MpwcNgrams *ngrams, size_t i)
{
    const uint32_t *starts = ngrams->starts;
    return (MpwcBytes){ngrams->joined.data + starts[i], starts[i + 1] - starts[i] - 1};
}

/* As in SRILM, text that has a marker in its place gets no second one. `neighbour` is the word
 * there. Returns whether the marker was joined. */
static bool mark(MpwcNgrams *ngrams, MpwcBytes marker, MpwcBytes neighbour, uint64_t document)
{
    if (mpwc_bytes_equal(marker, neighbour))
        return false;
    const MpwcExtent extent = {0, (uint32_t)marker.size};
    join(ngrams, (MpwcBatch){marker.data, &extent, &document, 1}, NULL, 0, 1, ngrams->open);
    return true;
}

static void close_span(MpwcNgrams *ngrams)
{
    if (ngrams->open && ngrams->rules->markers)
        mark(ngrams, MARKER(closing), joined_word(ngrams, ngrams->n - 1),
             ngrams->word_documents[ngrams->n - 1]);
    ngrams->open = false;
}

/* Joins the words before `end`; with markers, only those in the span of the first. */
static void join_next(MpwcNgrams *ngrams, size_t end)
{
    const MpwcBatch *words = &ngrams->words.batch;
    const uint64_t *numbers = ngrams->words.span_numbers;
    const size_t from = ngrams->next_word;
    if (numbers == NULL || numbers[from] != ngrams->span)
        close_span(ngrams);
    size_t to = end;
    if (numbers != NULL && ngrams->rules->markers) {
        for (to = from + 1; to < end && numbers[to] == numbers[from];)
            to++;
        ngrams->open = ngrams->open || mark(ngrams, MARKER(opening), mpwc_batch_word(words, from),
                                            words->values != NULL ? words->values[from] : 0);
    }
    join(ngrams, *words, numbers, from, to, ngrams->open);
    ngrams->open = true;
    ngrams->span = numbers != NULL ? numbers[to - 1] : 0;
    ngrams->next_word = to;
}

/* What to note of each n-gram. A constant wherever list() is inlined. */
typedef enum {
    EXTENTS,
    DOCUMENTS,
    HASHES,
} Column;

#define HASH_BASE 0x9E3779B97F4A7C15U

MPWC_INLINE size_t list_orders(MpwcNgrams *ngrams, Column column, size_t least, size_t most)
{
    uint64_t powers[MPWC_NGRAM_LIMIT + 1] = {1};
    for (size_t order = 1; column == HASHES && order <= most; order++)
        powers[order] = powers[order - 1] * HASH_BASE;
    size_t found = 0;
    for (size_t end = ngrams->carried + 1, n = ngrams->n; end <= n; end++) {
        const uint32_t depth = ngrams->depths[end - 1];
        for (size_t order = least; order <= MIN(most, end); order++) {
            if (column == EXTENTS)
                ngrams->extents[found] =
                    (MpwcExtent){ngrams->starts[end - order], ngrams->starts[end] - 1};
            else if (column == DOCUMENTS)
                ngrams->documents[found] = ngrams->word_documents[end - 1];
            else
                ngrams->hashes[found] =
                    (uint32_t)((ngrams->sums[end] - ngrams->sums[end - order] * powers[order]) >>
                               32);
            found += depth >= order;
        }
    }
    return found;
}

/* Goes through the n-grams that end with a new word, and returns their number. */
MPWC_INLINE size_t list(MpwcNgrams *ngrams, Column column)
{
    const size_t least = ngrams->rules->least_ngram, most = ngrams->rules->ngram;
    /* Tells the compiler that there is no inner loop. */
    return least == most ? list_orders(ngrams, column, most, most)
                         : list_orders(ngrams, column, least, most);
}

MpwcBatch mpwc_ngrams_next(MpwcNgrams *ngrams)
{
    const MpwcWordRules *rules = ngrams->rules;
    /* Each word may bring two markers, and the span before may still need one. */
    const size_t room = MPWC_BATCH_WORDS / (rules->ngram - rules->least_ngram + 1);
    const size_t words = rules->markers ? (room - 1) / 3 : room;
    const size_t end = MIN(ngrams->next_word + words, ngrams->words.batch.n);
    carry_over(ngrams);
    while (ngrams->next_word < end)
        join_next(ngrams, end);
    if (ngrams->words.last && mpwc_ngrams_is_done(ngrams))
        close_span(ngrams);

    MpwcBatch batch = {ngrams->joined.data, ngrams->extents, NULL, list(ngrams, EXTENTS)};
    if (rules->once != MPWC_ONCE_NEVER) {
        list(ngrams, DOCUMENTS);
        batch.values = ngrams->documents;
    }
    return batch;
}

MPWC_INLINE uint64_t hash_word(MpwcBytes word)
{
    if (G_UNLIKELY(word.size > sizeof(MpwcLane)))
        return mpwc_word_hash(word, 0);
    MpwcLaneHalves key = (MpwcLaneHalves)(mpwc_lane_load(word.data) & mpwc_lane_mask(word.size));
    return mpwc_fold_product(key[0] ^ HASH_BASE, key[1] ^ 3 * HASH_BASE) + word.size * HASH_BASE;
}

const uint32_t *mpwc_ngrams_hash(MpwcNgrams *ngrams)
{
    uint64_t sum = 0;
    for (size_t i = 0, n = ngrams->n; i < n; i++)
        ngrams->sums[i + 1] = sum = sum * HASH_BASE + hash_word(joined_word(ngrams, i));
    list(ngrams, HASHES);
    return ngrams->hashes;
}
