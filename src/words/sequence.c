#include "words/sequence.h"

/* Words are copied into `joined` with one space after each, so that an n-gram is just a span from
 * one word's start to a later one's end. */
struct MpwcSequence {
    const MpwcWordRules *rules;
    MpwcRefiner *refiner;
    const MpwcStopwords *stopwords;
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

static bool hand_on(MpwcSequence *sequence, MpwcBatch words, uint64_t document, MpwcBatchSink sink,
                    GError **error)
{
    if (sequence->rules->once == MPWC_ONCE_PER_CHUNK) {
        for (size_t i = 0; i < words.n; i++)
            sequence->documents[i] = document;
        words.values = sequence->documents;
    }
    return words.n == 0 || sink.take(sink.self, &words, error);
}

/* Keeps only the last words, which start n-grams that are still to come. */
static void carry_over(MpwcSequence *sequence)
{
    size_t kept = MIN(sequence->n, sequence->rules->ngram - 1), first = sequence->n - kept;
    uint32_t dropped = sequence->starts[first];
    for (size_t i = 0; i < kept; i++) {
        sequence->starts[i] = sequence->starts[first + i] - dropped;
        sequence->runs[i] = sequence->runs[first + i];
    }
    mpwc_buffer_drop(&sequence->joined, dropped);
    sequence->n = kept;
}

static bool flush(MpwcSequence *sequence, uint64_t document, MpwcBatchSink sink, GError **error)
{
    const size_t reach = sequence->rules->ngram - 1, n = sequence->n;
    sequence->starts[n] = (uint32_t)sequence->joined.size;
    size_t found = 0;
    for (size_t last = reach; last < n; last++) {
        sequence->spans[found] =
            (MpwcSpan){sequence->starts[last - reach], sequence->starts[last + 1] - 1};
        sequence->documents[found] = sequence->lines[last];
        found += sequence->runs[last - reach] == sequence->runs[last];
    }
    MpwcBatch ngrams = {sequence->joined.data, sequence->spans, sequence->documents, found};
    bool taken = hand_on(sequence, ngrams, document, sink, error);
    carry_over(sequence);
    return taken;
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

MPWC_INLINE bool join_all(MpwcSequence *sequence, const MpwcBatch *words, uint64_t line,
                          uint64_t document, MpwcBatchSink sink, GError **error)
{
    for (size_t next = 0; next < words->n; next = join(sequence, words, next, line)) {
        if (sequence->n == MPWC_BATCH_WORDS && !flush(sequence, document, sink, error))
            return false;
    }
    return true;
}

bool mpwc_sequence_add(MpwcSequence *sequence, const MpwcBatch *tokens, uint64_t document,
                       MpwcBatchSink sink, GError **error)
{
    if (sequence->refiner == NULL && sequence->stopwords == NULL && sequence->rules->ngram == 1)
        return hand_on(sequence, *tokens, document, sink, error);
    if (sequence->refiner == NULL && !join_all(sequence, tokens, 0, document, sink, error))
        return false;
    for (size_t i = 0; sequence->refiner != NULL && i < tokens->n; i++) {
        MpwcBatch words = mpwc_refine(sequence->refiner, mpwc_batch_word(tokens, i));
        uint64_t line = tokens->values != NULL ? tokens->values[i] : 0;
        if (!join_all(sequence, &words, line, document, sink, error))
            return false;
    }
    return flush(sequence, document, sink, error);
}
