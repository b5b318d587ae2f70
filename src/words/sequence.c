#include "words/sequence.h"

#include "base/buffer.h"

/* Words are copied into `joined` with one space after each, so that an n-gram is just a span from
 * one word's start to a later one's end. */
struct MpwcSequence {
    const MpwcWordRules *rules;
    MpwcRefiner *refiner;
    const MpwcStopwords *stopwords;

    /* What is still to be joined. */
    MpwcBatch tokens;
    size_t next_token;
    uint64_t document;
    MpwcBatch words; /* with a refiner: those of the last token, which is on `line` */
    size_t next_word;
    bool more_words;
    uint64_t line;

    MpwcBuffer joined;
    size_t n;
    uint64_t stops;
    uint32_t starts[MPWC_BATCH_WORDS + 1];
    uint64_t lines[MPWC_BATCH_WORDS];
    uint64_t runs[MPWC_BATCH_WORDS]; /* changes at each line end and each stop word */
    MpwcSpan spans[MPWC_BATCH_WORDS];
    uint64_t documents[MPWC_BATCH_WORDS];
};

MpwcSequence *mpwc_sequence_new(const MpwcWordRules *rules, MpwcRefiner *refiner,
                                const MpwcStopwords *stopwords)
{
    MpwcSequence *sequence = g_new0(MpwcSequence, 1);
    sequence->rules = rules;
    sequence->refiner = refiner;
    sequence->stopwords = stopwords;
    return sequence;
}

void mpwc_sequence_free(MpwcSequence *sequence)
{
    mpwc_buffer_clear(&sequence->joined);
    g_free(sequence);
}

void mpwc_sequence_begin(MpwcSequence *sequence, MpwcBatch tokens, uint64_t document)
{
    sequence->tokens = tokens;
    sequence->document = document;
    sequence->next_token = sequence->words.n = sequence->next_word = 0;
    sequence->more_words = false;
}

/* Keeps only the last words of the last run, which start n-grams that are still to come. So
 * `joined` never holds much more than a line, and its offsets fit in 32 bits. */
static void carry_over(MpwcSequence *sequence)
{
    const size_t n = sequence->n;
    size_t first = n - MIN(n, sequence->rules->ngram - 1);
    while (first < n && sequence->runs[first] != sequence->runs[n - 1])
        first++;
    uint32_t dropped = sequence->starts[first];
    for (size_t i = first; i < n; i++) {
        sequence->starts[i - first] = sequence->starts[i] - dropped;
        sequence->runs[i - first] = sequence->runs[i];
    }
    mpwc_buffer_drop(&sequence->joined, dropped);
    sequence->n = n - first;
}

static MpwcBatch find_ngrams(MpwcSequence *sequence)
{
    const size_t reach = sequence->rules->ngram - 1, n = sequence->n;
    g_assert(sequence->joined.size <= UINT32_MAX);
    sequence->starts[n] = (uint32_t)sequence->joined.size;
    size_t found = 0;
    for (size_t last = reach; last < n; last++) {
        sequence->spans[found] =
            (MpwcSpan){sequence->starts[last - reach], sequence->starts[last + 1] - 1};
        sequence->documents[found] = sequence->lines[last];
        found += sequence->runs[last - reach] == sequence->runs[last];
    }
    return (MpwcBatch){sequence->joined.data, sequence->spans, sequence->documents, found};
}

/* Joins words from `first` on, as many as there is room for, and returns the next. Their lines are
 * the batch's values or, if it has none, `line`. */
MPWC_INLINE size_t join(MpwcSequence *sequence, const MpwcBatch *words, size_t first, uint64_t line)
{
    const MpwcBatch batch = *words;
    const MpwcStopwords *stopwords = sequence->stopwords;
    size_t n = sequence->n, end = MIN(batch.n, first + MPWC_BATCH_WORDS - n);
    size_t size = sequence->joined.size;
    uint64_t stops = sequence->stops;
    /* The words lie in order, perhaps with nothing between them. */
    mpwc_buffer_reserve(&sequence->joined,
                        batch.spans[end - 1].end - batch.spans[first].start + end - first);
    uint8_t *joined = sequence->joined.data;
    for (size_t i = first; i < end; i++) {
        MpwcBytes word = mpwc_batch_word(&batch, i);
        if (mpwc_is_stopword(stopwords, word)) {
            stops++;
            continue;
        }
        mpwc_lane_store(joined + size, mpwc_lane_load(word.data));
        if (word.size > sizeof(MpwcLane))
            mpwc_copy_padded(joined + size, word.data, word.size);
        sequence->starts[n] = (uint32_t)size;
        sequence->lines[n] = batch.values != NULL ? batch.values[i] : line;
        sequence->runs[n] = sequence->lines[n] + stops;
        n++;
        size += word.size;
        joined[size++] = ' ';
    }
    sequence->n = n;
    sequence->joined.size = size;
    sequence->stops = stops;
    return end;
}

/* Refines tokens and joins their words, until there is no room or a part of a long token is done.
 */
static void join_refined(MpwcSequence *sequence)
{
    const MpwcBatch tokens = sequence->tokens;
    MpwcBatch words = sequence->words;
    size_t next_token = sequence->next_token, next_word = sequence->next_word;
    uint64_t line = sequence->line;
    bool more = sequence->more_words;
    if (next_word == words.n && more) {
        words = mpwc_refine_more(sequence->refiner, &more);
        next_word = 0;
    }
    for (;;) {
        if (next_word < words.n)
            next_word = join(sequence, &words, next_word, line);
        if (more || sequence->n == MPWC_BATCH_WORDS || next_token == tokens.n)
            break;
        line = tokens.values != NULL ? tokens.values[next_token] : 0;
        words = mpwc_refine(sequence->refiner, mpwc_batch_word(&tokens, next_token++), &more);
        next_word = 0;
    }
    sequence->words = words;
    sequence->next_token = next_token;
    sequence->next_word = next_word;
    sequence->line = line;
    sequence->more_words = more;
}

MpwcBatch mpwc_sequence_next(MpwcSequence *sequence, bool *more)
{
    MpwcBatch batch = sequence->tokens;
    if (sequence->refiner == NULL && sequence->stopwords == NULL && sequence->rules->ngram == 1) {
        sequence->next_token = batch.n;
    } else {
        carry_over(sequence);
        if (sequence->refiner != NULL)
            join_refined(sequence);
        else if (batch.n > 0)
            sequence->next_token = join(sequence, &batch, sequence->next_token, 0);
        batch = find_ngrams(sequence);
    }
    if (sequence->rules->once == MPWC_ONCE_PER_CHUNK) {
        const uint64_t document = sequence->document;
        for (size_t i = 0; i < batch.n; i++)
            sequence->documents[i] = document;
        batch.values = sequence->documents;
    }
    *more = sequence->next_token < sequence->tokens.n || sequence->next_word < sequence->words.n ||
            sequence->more_words;
    return batch;
}
