#include "words/words.h"

#include "base/error.h"
#include "words/fold.h"
#include "words/sequence.h"
#include "words/skip.h"

struct MpwcWords {
    const MpwcWordRules *rules;
    const MpwcKernel *kernel;
    bool stored;
    MpwcSkip *skip;
    MpwcFolder *line_folder; /* with `skip` */
    MpwcRefiner *refiner;    /* NULL if tokens are words as they are */
    MpwcStopwords *stopwords;
    MpwcSequence *sequence; /* NULL unless order matters */
    uint64_t line;
    union {
        uint32_t edges[MPWC_SCAN_EDGES];
        MpwcSpan spans[MPWC_SCAN_EDGES / 2];
    };
    uint64_t lines[MPWC_BATCH_WORDS];
};

void mpwc_words_free(MpwcWords *words)
{
    g_clear_pointer(&words->skip, mpwc_skip_free);
    g_clear_pointer(&words->line_folder, mpwc_folder_free);
    g_clear_pointer(&words->refiner, mpwc_refiner_free);
    g_clear_pointer(&words->stopwords, mpwc_stopwords_free);
    g_clear_pointer(&words->sequence, mpwc_sequence_free);
    g_free(words);
}

/* The stop words go the same way as the input, one by one. */
static bool load_stopwords(MpwcWords *words, MpwcBytes text, GError **error)
{
    const MpwcWordRules singly = {.ngram = 1};
    MpwcStopwords *stopwords = mpwc_stopwords_new();
    words->sequence = mpwc_sequence_new(&singly, words->refiner, NULL);
    bool loaded = mpwc_words_split(words, &(MpwcChunk){text, 1, false},
                                   mpwc_stopwords_sink(stopwords), error);
    g_clear_pointer(&words->sequence, mpwc_sequence_free);
    words->stopwords = stopwords;
    return loaded;
}

static bool prepare(MpwcWords *words, const MpwcWordsConfig *config, GError **error)
{
    const MpwcWordRules *rules = config->rules;
    if (config->skip_name != NULL) {
        words->line_folder = mpwc_folder_new(rules->repair, rules->lowercase);
        words->skip = mpwc_skip_new(config->skip_name, config->skip_text, config->notes, error);
        if (words->skip == NULL)
            return false;
    }
    bool stops = config->stopwords_text.size > 0, in_order = mpwc_rules_need_order(rules);
    if (mpwc_rules_change_words(rules) || (stops && !in_order)) {
        words->refiner = mpwc_refiner_new(rules, error);
        if (words->refiner == NULL)
            return false;
    }
    if (stops && !load_stopwords(words, config->stopwords_text, error))
        return false;
    if (in_order)
        words->sequence = mpwc_sequence_new(rules, words->refiner, words->stopwords);
    return true;
}

MpwcWords *mpwc_words_new(const MpwcWordsConfig *config, GError **error)
{
    MpwcWords *words = g_new0(MpwcWords, 1);
    words->rules = config->rules;
    words->kernel = config->kernel;
    words->stored = config->stored;
    words->line = config->first_line;
    if (!prepare(words, config, error))
        g_clear_pointer(&words, mpwc_words_free);
    return words;
}

bool mpwc_words_need_lines(const MpwcWords *words)
{
    return words->skip != NULL || mpwc_rules_need_lines(words->rules);
}

bool mpwc_words_split(MpwcWords *words, const MpwcChunk *chunk, MpwcBatchSink sink, GError **error)
{
    MpwcBytes text = chunk->text;
    if (words->skip != NULL) {
        bool is_ascii;
        text = mpwc_fold(words->line_folder, text, &is_ascii);
        g_autoptr(GArray) bad_lines = g_array_new(FALSE, FALSE, sizeof(MpwcBadLine));
        mpwc_skip_apply(words->skip, &text, bad_lines);
        for (guint i = 0; i < bad_lines->len; i++) {
            g_autofree char *why = g_array_index(bad_lines, MpwcBadLine, i).why;
            if (i == 0)
                mpwc_fail(error, MPWC_ERROR_FAILED, "%s", why);
        }
        if (bad_lines->len > 0)
            return false;
    }
    for (size_t from = 0, to, n = 0; from < text.size; from = to) {
        to = MIN(from + MPWC_SCAN_BYTES, text.size);
        n = words->kernel->scan(text.data, from, to, &words->rules->delimiters, words->edges, n);
        if (to == text.size && n % 2 == 1)
            words->edges[n++] = (uint32_t)to;
        MpwcBatch tokens = {text.data, words->spans, NULL, n / 2};
        if (mpwc_rules_need_lines(words->rules)) {
            words->line = words->kernel->number_lines(&tokens, from, to, words->line, words->lines);
            tokens.values = words->lines;
        }
        if (!(words->sequence != NULL
                  ? mpwc_sequence_add(words->sequence, &tokens, chunk->document, sink, error)
                  : sink.take(sink.self, &tokens, error)))
            return false;
        /* A word that is still open starts the next batch. */
        words->edges[0] = words->edges[n - n % 2];
        n %= 2;
    }
    words->line++; /* the last line of a file may have no end */
    return true;
}

bool mpwc_words_refine_later(const MpwcWords *words)
{
    return words->refiner != NULL && words->sequence == NULL;
}

bool mpwc_words_refine(MpwcWords *words, const MpwcRecord *tokens, size_t n, MpwcRecordSink sink,
                       GError **error)
{
    return mpwc_refine_records(words->refiner, words->stopwords, words->stored, tokens, n, sink,
                               error);
}
