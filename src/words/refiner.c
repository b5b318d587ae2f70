#include "words/refiner.h"

#include "base/emitter.h"
#include "base/error.h"
#include "words/fold.h"
#include "words/segment.h"

struct MpwcRefiner {
    const MpwcWordRules *rules;
    MpwcFolder *folder;
    MpwcSegmenter *segmenter;
    MpwcSpan whole;
};

MpwcRefiner *mpwc_refiner_new(const MpwcWordRules *rules, GError **error)
{
    MpwcSegmenter *segmenter = NULL;
    if (rules->unicode && (segmenter = mpwc_segmenter_new(error)) == NULL)
        return NULL;
    MpwcRefiner *refiner = g_new0(MpwcRefiner, 1);
    refiner->rules = rules;
    refiner->folder = mpwc_folder_new(rules->repair, rules->lowercase);
    refiner->segmenter = segmenter;
    return refiner;
}

void mpwc_refiner_free(MpwcRefiner *refiner)
{
    mpwc_folder_free(refiner->folder);
    g_clear_pointer(&refiner->segmenter, mpwc_segmenter_free);
    g_free(refiner);
}

MpwcBatch mpwc_refine(MpwcRefiner *refiner, MpwcBytes token)
{
    bool is_ascii = false;
    if (mpwc_rules_change_words(refiner->rules))
        token = mpwc_fold(refiner->folder, token, &is_ascii);
    if (refiner->segmenter != NULL)
        return mpwc_segment(refiner->segmenter, token, is_ascii);
    refiner->whole.end = (uint32_t)token.size;
    return (MpwcBatch){token.data, &refiner->whole, NULL, 1};
}

static bool holds_stopword(const MpwcStopwords *stopwords, MpwcBytes ngram)
{
    for (const uint8_t *space; (space = memchr(ngram.data, ' ', ngram.size)) != NULL;) {
        size_t size = (size_t)(space - ngram.data);
        if (mpwc_is_stopword(stopwords, (MpwcBytes){ngram.data, size}))
            return true;
        ngram = mpwc_bytes_after(ngram, size + 1);
    }
    return mpwc_is_stopword(stopwords, ngram);
}

bool mpwc_refine_records(MpwcRefiner *refiner, const MpwcStopwords *stopwords, bool stored,
                         const MpwcRecord *tokens, size_t n, MpwcRecordSink sink, GError **error)
{
    MpwcEmitter out;
    mpwc_emitter_init(&out, sink);
    for (const MpwcRecord *token = tokens; token < tokens + n; token++) {
        if (stored && refiner->segmenter != NULL && memchr(token->word.data, ' ', token->word.size))
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "'%.*s' is an n-gram, which --words unicode cannot split again; give "
                             "that option when counting the text",
                             (int)MIN(token->word.size, 60), token->word.data);
        MpwcBatch words = mpwc_refine(refiner, token->word);
        for (size_t i = 0; i < words.n; i++) {
            MpwcBytes word = mpwc_batch_word(&words, i);
            bool stopped = stored && stopwords != NULL ? holds_stopword(stopwords, word)
                                                       : mpwc_is_stopword(stopwords, word);
            if (!stopped && !mpwc_emit_copy(&out, word, token->count, error))
                return false;
        }
    }
    return mpwc_emitter_flush(&out, error);
}
