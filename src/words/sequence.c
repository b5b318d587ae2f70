#include "words/sequence.h"

#include "words/memo.h"
#include "words/ngrams.h"
#include "words/presplit.h"

/* A stage is given more only when it is done, and so holds on to what the one before it gave. */
struct MpwcSequence {
    MpwcSequenceConfig config;
    MpwcPresplit *presplit; /* may be NULL */
    MpwcTokenizer *tokenizer;
    MpwcMemo *memo;     /* NULL if tokens are not refined here */
    MpwcNgrams *ngrams; /* NULL if words are given as they are */
    size_t chunk_size;
    bool has_last_words;
};

MpwcSequence *mpwc_sequence_new(const MpwcSequenceConfig *config, GError **error)
{
    const MpwcWordRules *rules = config->rules;
    MpwcTokenizer *tokenizer = mpwc_tokenizer_new(rules, config->kernel, config->first_line, error);
    if (tokenizer == NULL)
        return NULL;
    const bool joins = mpwc_rules_join_words(rules);
    MpwcSequence *sequence = g_new0(MpwcSequence, 1);
    sequence->config = *config;
    if (config->refiner != NULL && config->stopwords == NULL)
        sequence->presplit = mpwc_presplit_new(rules);
    sequence->tokenizer = tokenizer;
    if (config->refiner != NULL)
        sequence->memo = mpwc_memo_new(config->refiner, config->stopwords, joins);
    if (joins || config->hashed)
        sequence->ngrams = mpwc_ngrams_new(rules);
    return sequence;
}

void mpwc_sequence_free(MpwcSequence *sequence)
{
    g_clear_pointer(&sequence->presplit, mpwc_presplit_free);
    mpwc_tokenizer_free(sequence->tokenizer);
    g_clear_pointer(&sequence->memo, mpwc_memo_free);
    g_clear_pointer(&sequence->ngrams, mpwc_ngrams_free);
    g_free(sequence);
}

void mpwc_sequence_begin(MpwcSequence *sequence, const MpwcChunk *chunk, GArray *bad_lines)
{
    MpwcChunk kept = *chunk;
    if (sequence->config.skip != NULL) {
        bool is_ascii;
        kept.text = mpwc_fold(sequence->config.line_folder, chunk->text, &is_ascii);
        mpwc_skip_apply(sequence->config.skip, &kept.text, bad_lines);
    }
    sequence->chunk_size = kept.text.size;
    const uint8_t *text = kept.text.data;
    const MpwcExtent *rough = NULL;
    if (sequence->presplit != NULL && kept.text.size > 0)
        text = mpwc_presplit(sequence->presplit, kept.text, &rough);
    mpwc_tokenizer_begin(sequence->tokenizer, &kept, text);
    if (sequence->memo != NULL)
        mpwc_memo_begin_chunk(sequence->memo, rough);
}

static MpwcPassage next_words(MpwcSequence *sequence)
{
    if (sequence->memo == NULL)
        return mpwc_tokenizer_next(sequence->tokenizer);
    if (mpwc_memo_is_done(sequence->memo)) {
        const MpwcPassage tokens = mpwc_tokenizer_next(sequence->tokenizer);
        mpwc_memo_begin(sequence->memo, &tokens);
    }
    return mpwc_memo_next(sequence->memo);
}

static MpwcBatch next_batch(MpwcSequence *sequence, bool *done)
{
    MpwcNgrams *ngrams = sequence->ngrams;
    if (ngrams == NULL || mpwc_ngrams_is_done(ngrams)) {
        const MpwcPassage words = next_words(sequence);
        *done = sequence->has_last_words = words.last;
        if (ngrams == NULL)
            return words.batch;
        mpwc_ngrams_begin(ngrams, &words);
    }
    const MpwcBatch batch = mpwc_ngrams_next(ngrams);
    *done = sequence->has_last_words && mpwc_ngrams_is_done(ngrams);
    return batch;
}

bool mpwc_sequence_next(MpwcSequence *sequence, MpwcBatch *batch, bool *done, GError **error)
{
    if (sequence->chunk_size > UINT32_MAX)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "a run of text is longer than 4 GiB");
    *batch = next_batch(sequence, done);
    return true;
}

const uint32_t *mpwc_sequence_hash(MpwcSequence *sequence)
{
    return mpwc_ngrams_hash(sequence->ngrams);
}
