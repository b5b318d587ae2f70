#include "count/combiner.h"

#include "count/documents.h"

/* Words drain from `table`, through the refiner if they have to, and through `refined` if that may
 * find the same word in many tokens. A later stage is always emptied before an earlier one. */
struct MpwcCombiner {
    MpwcCombinerConfig config;
    MpwcTable *table, *refined;
    MpwcDocuments documents;
    MpwcRecord tokens[MPWC_RECORD_BATCH];
    bool refining;  /* those tokens */
    bool finishing; /* `refined` is still to be drained for the last time */
};

MpwcCombiner *mpwc_combiner_new(const MpwcCombinerConfig *config)
{
    const bool twice = config->splits_tokens && mpwc_words_refine_later(config->words);
    const size_t budget = twice ? config->budget / 2 : config->budget;
    MpwcCombiner *combiner = g_new0(MpwcCombiner, 1);
    combiner->config = *config;
    combiner->table = mpwc_table_new(config->kernel, config->mode, budget);
    combiner->refined = twice ? mpwc_table_new(config->kernel, MPWC_COUNT_WEIGHTED, budget) : NULL;
    return combiner;
}

void mpwc_combiner_free(MpwcCombiner *combiner)
{
    mpwc_table_free(combiner->table);
    g_clear_pointer(&combiner->refined, mpwc_table_free);
    mpwc_documents_clear(&combiner->documents);
    g_free(combiner);
}

static bool counts_documents(const MpwcCombiner *combiner)
{
    return combiner->config.mode == MPWC_COUNT_ONCE;
}

static MPWC_CHECKED bool drain_if_full(MpwcTable *table, GError **error)
{
    return !mpwc_table_is_full(table) || mpwc_table_start_drain(table, error);
}

void mpwc_combiner_share(MpwcCombiner *combiner, uint64_t document)
{
    mpwc_documents_share(&combiner->documents, document);
}

bool mpwc_combiner_add(MpwcCombiner *combiner, const MpwcBatch *words, GError **error)
{
    MpwcTable *table = combiner->table;
    return (counts_documents(combiner)
                ? mpwc_documents_add(&combiner->documents, table, words, error)
                : mpwc_table_add(table, words, error)) &&
           drain_if_full(table, error);
}

bool mpwc_combiner_add_records(MpwcCombiner *combiner, const MpwcRecord *records, size_t n,
                               GError **error)
{
    return mpwc_table_add_records(combiner->table, records, n, error) &&
           drain_if_full(combiner->table, error);
}

bool mpwc_combiner_finish(MpwcCombiner *combiner, GError **error)
{
    combiner->finishing = combiner->refined != NULL;
    return mpwc_table_start_drain(combiner->table, error);
}

static bool drains_refined(const MpwcCombiner *combiner)
{
    return combiner->refined != NULL && mpwc_table_is_draining(combiner->refined);
}

bool mpwc_combiner_is_draining(const MpwcCombiner *combiner)
{
    return mpwc_table_is_draining(combiner->table) || combiner->refining || combiner->finishing ||
           drains_refined(combiner);
}

static MPWC_CHECKED bool refine(MpwcCombiner *combiner, MpwcRecord *words, size_t *n,
                                GError **error)
{
    bool done = false;
    bool refined = mpwc_words_next_refined(combiner->config.words, words, n, &done, error);
    combiner->refining = !done;
    return refined;
}

bool mpwc_combiner_take(MpwcCombiner *combiner, MpwcRecord records[MPWC_RECORD_BATCH], size_t *n,
                        GError **error)
{
    MpwcTable *table = combiner->table, *refined = combiner->refined;
    *n = 0;
    if (drains_refined(combiner)) {
        *n = mpwc_table_take(refined, records, NULL, MPWC_RECORD_BATCH);
    } else if (combiner->refining) {
        size_t words = 0;
        return refine(combiner, records, refined != NULL ? &words : n, error) &&
               (words == 0 || (mpwc_table_add_records(refined, records, words, error) &&
                               drain_if_full(refined, error)));
    } else if (!mpwc_table_is_draining(table)) {
        combiner->finishing = false;
        return mpwc_table_start_drain(refined, error);
    } else if (counts_documents(combiner)) {
        *n = mpwc_documents_take(&combiner->documents, table, records);
    } else if (mpwc_words_refine_later(combiner->config.words)) {
        size_t tokens = mpwc_table_take(table, combiner->tokens, NULL, MPWC_RECORD_BATCH);
        mpwc_words_begin_refining(combiner->config.words, combiner->tokens, tokens);
        combiner->refining = true;
    } else {
        *n = mpwc_table_take(table, records, NULL, MPWC_RECORD_BATCH);
    }
    return true;
}

typedef struct {
    MpwcCombiner *combiner;
    MpwcRecordSink sink;
} Sampler;

static MPWC_CHECKED bool refine_sample(void *self, const MpwcRecord *tokens, size_t n,
                                       GError **error)
{
    const Sampler *sampler = self;
    mpwc_words_begin_refining(sampler->combiner->config.words, tokens, n);
    do {
        MpwcRecord words[MPWC_RECORD_BATCH];
        if (!refine(sampler->combiner, words, &n, error) ||
            (n > 0 && !sampler->sink.take(sampler->sink.self, words, n, error)))
            return false;
    } while (sampler->combiner->refining);
    return true;
}

bool mpwc_combiner_sample(MpwcCombiner *combiner, size_t wanted, MpwcRecordSink sink,
                          GError **error)
{
    Sampler sampler = {combiner, sink};
    if (mpwc_words_refine_later(combiner->config.words))
        sink = (MpwcRecordSink){refine_sample, &sampler};
    return mpwc_table_sample(combiner->table, wanted, sink, error);
}

uint64_t mpwc_combiner_balance(const MpwcCombiner *combiner)
{
    return mpwc_table_balance(combiner->table) +
           (combiner->refined != NULL ? mpwc_table_balance(combiner->refined) : 0);
}
