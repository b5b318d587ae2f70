#include "words/words.h"

#include "base/error.h"
#include "words/fold.h"
#include "words/refining.h"
#include "words/sequence.h"
#include "words/skip.h"

struct MpwcWords {
    const MpwcWordRules *rules;
    const MpwcKernel *kernel;
    MpwcSkip *skip;
    MpwcFolder *line_folder; /* with `skip` */
    MpwcRefiner *refiner;    /* NULL if tokens are words as they are */
    MpwcStopwords *stopwords;
    MpwcSequence *sequence; /* NULL unless order matters */
    MpwcRefining *refining; /* NULL unless tokens are refined after they are counted */

    /* The chunk under way. */
    MpwcChunk chunk;
    size_t scanned, edge_count;
    bool in_sequence; /* whether `sequence` has more to give of the last scan */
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
    g_clear_pointer(&words->refining, mpwc_refining_free);
    g_free(words);
}

static MPWC_CHECKED bool add_stopwords(MpwcWords *words, MpwcBytes line, GArray *bad_lines,
                                       GError **error)
{
    mpwc_words_begin(words, &(MpwcChunk){.text = line, .document = 1}, bad_lines);
    if (bad_lines->len > 0) {
        g_autofree char *why = g_array_index(bad_lines, MpwcBadLine, 0).why;
        return mpwc_fail(error, MPWC_ERROR_FAILED, "in the --stopwords: %s", why);
    }
    for (bool done = false; !done;) {
        MpwcBatch batch = {0};
        if (!mpwc_words_next(words, &batch, &done, error))
            return false;
        mpwc_stopwords_add(words->stopwords, &batch);
    }
    return true;
}

/* The stop words go the same way as the input, one by one. */
static MPWC_CHECKED bool load_stopwords(MpwcWords *words, MpwcBytes text, GError **error)
{
    const MpwcWordRules singly = {.ngram = 1};
    g_autoptr(GArray) bad_lines = g_array_new(FALSE, FALSE, sizeof(MpwcBadLine));
    words->stopwords = mpwc_stopwords_new();
    words->sequence = mpwc_sequence_new(&singly, words->refiner, NULL);
    bool loaded = true;
    MpwcLines lines = {.rest = text};
    for (MpwcBytes line; loaded && mpwc_lines_next(&lines, &line);)
        loaded = add_stopwords(words, line, bad_lines, error);
    g_clear_pointer(&words->sequence, mpwc_sequence_free);
    return loaded;
}

static MPWC_CHECKED bool prepare(MpwcWords *words, const MpwcWordsConfig *config, GError **error)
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
    else if (words->refiner != NULL)
        words->refining = mpwc_refining_new(words->refiner, words->stopwords, config->stored);
    return true;
}

MpwcWords *mpwc_words_new(const MpwcWordsConfig *config, GError **error)
{
    MpwcWords *words = g_new0(MpwcWords, 1);
    words->rules = config->rules;
    words->kernel = config->kernel;
    words->line = config->first_line;
    if (!prepare(words, config, error))
        g_clear_pointer(&words, mpwc_words_free);
    return words;
}

bool mpwc_words_need_lines(const MpwcWords *words)
{
    return words->skip != NULL || mpwc_rules_need_lines(words->rules);
}

void mpwc_words_begin(MpwcWords *words, const MpwcChunk *chunk, GArray *bad_lines)
{
    words->chunk = *chunk;
    if (words->skip != NULL) {
        bool is_ascii;
        words->chunk.text = mpwc_fold(words->line_folder, chunk->text, &is_ascii);
        mpwc_skip_apply(words->skip, &words->chunk.text, bad_lines);
    }
    words->scanned = words->edge_count = 0;
    words->in_sequence = false;
    words->line++; /* the last line of the chunk before may have had no end */
}

/* The tokens that end in the next MPWC_SCAN_BYTES, with their lines if the rules need them. */
static MpwcBatch scan(MpwcWords *words)
{
    const MpwcBytes text = words->chunk.text;
    const size_t from = words->scanned, to = MIN(from + MPWC_SCAN_BYTES, text.size);
    /* A token that was still open comes first. */
    size_t n = words->edge_count % 2;
    words->edges[0] = words->edges[words->edge_count - n];
    n = words->kernel->scan(text.data, from, to, &words->rules->delimiters, words->edges, n);
    if (to == text.size && n % 2 == 1)
        words->edges[n++] = (uint32_t)to;
    words->scanned = to;
    words->edge_count = n;

    MpwcBatch tokens = {text.data, words->spans, NULL, n / 2};
    if (mpwc_rules_need_lines(words->rules) && from < to) {
        words->line = words->kernel->number_lines(&tokens, from, to, words->line, words->lines);
        tokens.values = words->lines;
    }
    return tokens;
}

bool mpwc_words_next(MpwcWords *words, MpwcBatch *batch, bool *done, GError **error)
{
    if (words->chunk.text.size > UINT32_MAX)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "a run of text is longer than 4 GiB");
    if (words->sequence == NULL) {
        *batch = scan(words);
    } else {
        if (!words->in_sequence)
            mpwc_sequence_begin(words->sequence, scan(words), words->chunk.document);
        *batch = mpwc_sequence_next(words->sequence, &words->in_sequence);
    }
    *done = !words->in_sequence && words->scanned == words->chunk.text.size;
    return true;
}

bool mpwc_words_refine_later(const MpwcWords *words)
{
    return words->refining != NULL;
}

void mpwc_words_begin_refining(MpwcWords *words, const MpwcRecord *tokens, size_t n)
{
    mpwc_refining_begin(words->refining, tokens, n);
}

bool mpwc_words_next_refined(MpwcWords *words, MpwcRecord refined[MPWC_RECORD_BATCH], size_t *n,
                             bool *done, GError **error)
{
    return mpwc_refining_next(words->refining, refined, n, done, error);
}
