#include "words/words.h"

#include "base/error.h"
#include "words/list.h"
#include "words/only.h"

/* A batch of n-grams ends once they have this many bytes. That is more than prose comes to. */
#define NGRAM_BATCH_BYTES MPWC_MIB

struct MpwcWords {
    const MpwcWordRules *rules;
    MpwcSkip *skip;
    MpwcFolder *line_folder; /* with `skip` */
    MpwcRefiner *refiner;    /* NULL if tokens are words as they are */
    MpwcStopwords *stopwords;
    MpwcSequenceConfig config; /* of the input's sequence */
    MpwcSequence *sequence;
    MpwcOnly *only;
    MpwcList only_list;
    MpwcDeferred *deferred; /* NULL unless tokens are refined after they are counted */
    MpwcBatch rest;         /* of the last pull */
    bool pulled_all;
};

void mpwc_words_free(MpwcWords *words)
{
    g_clear_pointer(&words->skip, mpwc_skip_free);
    g_clear_pointer(&words->line_folder, mpwc_folder_free);
    g_clear_pointer(&words->refiner, mpwc_refiner_free);
    g_clear_pointer(&words->stopwords, mpwc_stopwords_free);
    g_clear_pointer(&words->sequence, mpwc_sequence_free);
    g_clear_pointer(&words->only, mpwc_only_free);
    g_clear_pointer(&words->deferred, mpwc_deferred_free);
    g_free(words);
}

static MPWC_CHECKED bool add_stopwords(void *stopwords, const MpwcBatch *batch,
                                       G_GNUC_UNUSED MpwcSequence *from,
                                       G_GNUC_UNUSED GError **error)
{
    mpwc_stopwords_add(stopwords, batch);
    return true;
}

static MPWC_CHECKED bool load_stopwords(MpwcWords *words, const MpwcWordsConfig *config,
                                        GError **error)
{
    const MpwcWordRules singly = {config->rules->delimiters, .ngram = 1, .least_ngram = 1};
    const MpwcSequenceConfig sequence = {&singly, config->kernel, .skip = words->skip,
                                         .line_folder = words->line_folder,
                                         .refiner = words->refiner};
    words->stopwords = mpwc_stopwords_new();
    if (mpwc_list_read(&(MpwcList){add_stopwords, words->stopwords}, &sequence,
                       config->stopwords_text, error))
        return true;
    g_prefix_error(error, "in the --stopwords: ");
    return false;
}

static MPWC_CHECKED bool add_only(void *only, const MpwcBatch *batch, MpwcSequence *from,
                                  GError **error)
{
    return mpwc_only_add(only, batch, mpwc_sequence_hash(from), error);
}

/* Whether a sentence ends can depend on what follows, which a listed n-gram lacks. */
static MPWC_CHECKED bool add_whole_lines(MpwcWords *words, MpwcBytes text, GError **error)
{
    MpwcWordRules rules = *words->rules;
    MpwcSequenceConfig sequence = words->config;
    rules.span = MPWC_SPAN_LINE;
    sequence.rules = &rules;
    return mpwc_list_read(&(MpwcList){add_only, words->only}, &sequence, text, error);
}

bool mpwc_words_select(MpwcWords *words, MpwcBytes lines, GError **error)
{
    const bool sentences = words->rules->span == MPWC_SPAN_SENTENCE;
    if ((!sentences || add_whole_lines(words, lines, error)) &&
        mpwc_list_read(&words->only_list, &words->config, lines, error))
        return true;
    g_prefix_error(error, "in the --only list: ");
    return false;
}

char *mpwc_words_describe_useless(const MpwcWords *words, const char *name)
{
    const MpwcList *list = &words->only_list;
    const unsigned least = words->rules->least_ngram;
    if (list->useless == 0)
        return NULL;
    g_autofree char *want =
        least > 1 ? g_strdup_printf("%u words in a row to count; a lower --ngram finds short items",
                                    least)
                  : g_strdup("a word to count");
    return g_strdup_printf("%zu of the lines in %s (first, line %zu) can match nothing, for want "
                           "of %s",
                           list->useless, name, list->first_useless, want);
}

/* Whether tokens are counted as they stand in the text, and get --skip afterwards. */
static bool defers_skip(const MpwcWords *words, const MpwcWordsConfig *config)
{
    const MpwcWordRules *rules = config->rules;
    const MpwcCharSet white_space = mpwc_char_set(MPWC_WHITESPACE);
    return words->skip != NULL && mpwc_skip_should_wait(words->skip) && !config->selects &&
           !mpwc_rules_need_lines(rules) && !mpwc_rules_need_order(rules) &&
           memcmp(&rules->delimiters, &white_space, sizeof white_space) == 0;
}

static MPWC_CHECKED bool prepare(MpwcWords *words, const MpwcWordsConfig *config, GError **error)
{
    const MpwcWordRules *rules = config->rules;
    if (config->skip_name != NULL) {
        words->line_folder = mpwc_folder_new(rules);
        words->skip = mpwc_skip_new(config->skip_name, config->skip_text, config->kernel,
                                    config->notes, error);
        if (words->skip == NULL)
            return false;
    }
    const bool stops = config->stopwords_text.size > 0, selects = config->selects;
    const bool skips_later = defers_skip(words, config);
    if ((mpwc_rules_change_words(rules) || stops || skips_later) &&
        (words->refiner = mpwc_refiner_new(rules, error)) == NULL)
        return false;
    if (stops && !load_stopwords(words, config, error))
        return false;

    MpwcSequenceConfig sequence = {rules,       config->kernel,     config->first_line,
                                   words->skip, words->line_folder, .hashed = selects};
    if (mpwc_rules_need_order(rules) || selects) {
        sequence.refiner = words->refiner;
        sequence.stopwords = words->stopwords;
    } else if (words->refiner != NULL) {
        words->deferred =
            mpwc_deferred_new(words->refiner, words->stopwords, config->stored && !rules->lines);
    }
    if (skips_later) {
        mpwc_deferred_add_skip(words->deferred, words->skip, words->line_folder);
        sequence.skip = NULL;
    }
    words->only = selects ? mpwc_only_new() : NULL;
    words->only_list = (MpwcList){add_only, words->only};
    words->config = sequence;
    return (words->sequence = mpwc_sequence_new(&sequence, error)) != NULL;
}

MpwcWords *mpwc_words_new(const MpwcWordsConfig *config, GError **error)
{
    MpwcWords *words = g_new0(MpwcWords, 1);
    words->rules = config->rules;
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
    mpwc_sequence_begin(words->sequence, chunk, bad_lines);
}

/* Up to 136 n-grams share a word's bytes here, but each has its own copy in a table. */
static size_t ngrams_that_fit(const MpwcBatch *ngrams)
{
    size_t n = 0;
    for (size_t bytes = 0; n < ngrams->n && bytes < NGRAM_BATCH_BYTES; n++)
        bytes += mpwc_batch_word(ngrams, n).size;
    return n;
}

bool mpwc_words_next(MpwcWords *words, MpwcBatch *batch, bool *done, GError **error)
{
    MpwcBatch *rest = &words->rest;
    if (rest->n == 0) {
        if (!mpwc_sequence_next(words->sequence, rest, &words->pulled_all, error))
            return false;
        if (words->only != NULL)
            *rest = mpwc_only_select(words->only, rest, mpwc_sequence_hash(words->sequence));
    }
    *batch = *rest;
    batch->n = words->rules->ngram > 1 ? ngrams_that_fit(rest) : rest->n;
    rest->n -= batch->n;
    if (rest->n > 0) {
        rest->extents += batch->n;
        rest->values = rest->values != NULL ? rest->values + batch->n : NULL;
    }
    *done = words->pulled_all && rest->n == 0;
    return true;
}

MpwcDeferred *mpwc_words_deferred(const MpwcWords *words)
{
    return words->deferred;
}
