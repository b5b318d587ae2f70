#include "count/combiner.h"

#include "count/documents.h"
#include "count/gate.h"
#include "count/groups.h"
#include "count/rekey.h"

/* The share of the budget that is for the names of groups. */
#define NAMES_SHARE 8

/* The gate's filter has this share, but no more than stays near the core. */
#define GATE_SHARE 32
#define GATE_MOST  (2 * MPWC_MIB)

/* Words drain from `gate` or `table` into `taken`, have their groups spelt out, go through the
 * rekeyer if they have to, and through `refined` if that may find the same word in many tokens. A
 * later stage is always emptied before an earlier one. */
struct MpwcCombiner {
    MpwcCombinerConfig config;
    MpwcTable *table, *refined;
    MpwcGate *gate; /* NULL unless each word adds 1 as it stands */
    MpwcDocuments documents;
    MpwcGroups *groups; /* NULL unless words are labelled */
    bool has_drained;   /* since a group was last entered */
    MpwcRecord taken[MPWC_RECORD_BATCH];
    size_t n_taken, n_spelt;
    MpwcRekeyer rekeyer;
    bool finishing; /* `refined` is still to be drained for the last time */
};

MpwcCombiner *mpwc_combiner_new(const MpwcCombinerConfig *config)
{
    MpwcDeferred *deferred = mpwc_words_deferred(config->words);
    const bool twice = config->splits_tokens && deferred != NULL;
    const bool labels = config->grouped && config->mode != MPWC_COUNT_WEIGHTED;
    const bool gated = config->mode == MPWC_COUNT_EACH && !labels;
    const size_t gate = gated ? MIN(config->budget / GATE_SHARE, GATE_MOST) / 8 * 8 : 0;
    const size_t tables = config->budget - gate - (labels ? config->budget / NAMES_SHARE : 0);
    const size_t budget = twice ? tables / 2 : tables;
    MpwcCombiner *combiner = g_new0(MpwcCombiner, 1);
    combiner->config = *config;
    combiner->table = mpwc_table_new(config->kernel, config->mode, budget);
    combiner->refined = twice ? mpwc_table_new(config->kernel, MPWC_COUNT_WEIGHTED, budget) : NULL;
    combiner->gate = gate > 0 ? mpwc_gate_new(combiner->table, gate) : NULL;
    combiner->groups = labels ? mpwc_groups_new(config->repairs_groups) : NULL;
    combiner->rekeyer.deferred = deferred;
    combiner->rekeyer.grouped = config->grouped;
    combiner->rekeyer.repairs_groups = config->repairs_groups && !labels;
    return combiner;
}

void mpwc_combiner_free(MpwcCombiner *combiner)
{
    g_clear_pointer(&combiner->gate, mpwc_gate_free);
    mpwc_table_free(combiner->table);
    g_clear_pointer(&combiner->refined, mpwc_table_free);
    g_clear_pointer(&combiner->groups, mpwc_groups_free);
    mpwc_documents_clear(&combiner->documents);
    mpwc_rekeyer_clear(&combiner->rekeyer);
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

bool mpwc_combiner_enter(MpwcCombiner *combiner, MpwcBytes group, GError **error)
{
    if (combiner->has_drained)
        mpwc_groups_forget(combiner->groups);
    combiner->has_drained = false;
    return mpwc_groups_enter(combiner->groups, group, error);
}

static MPWC_CHECKED bool add(MpwcCombiner *combiner, const MpwcBatch *words, GError **error)
{
    return counts_documents(combiner)
               ? mpwc_documents_add(&combiner->documents, combiner->table, words, error)
               : mpwc_table_add(combiner->table, words, error);
}

static MPWC_CHECKED bool add_labelled(MpwcCombiner *combiner, GError **error)
{
    const MpwcBatch labelled = mpwc_groups_take_labelled(combiner->groups);
    return add(combiner, &labelled, error);
}

static MPWC_CHECKED bool start_drain(MpwcCombiner *combiner, GError **error)
{
    combiner->has_drained = true;
    return (combiner->groups == NULL || add_labelled(combiner, error)) &&
           mpwc_table_start_drain(combiner->table, error);
}

static MPWC_CHECKED bool add_to_group(MpwcCombiner *combiner, MpwcBatch words, GError **error)
{
    while (words.n > 0) {
        /* Words of documents cannot wait, as the next document may be shared. */
        if ((mpwc_groups_label(combiner->groups, &words) || counts_documents(combiner)) &&
            !add_labelled(combiner, error))
            return false;
    }
    const bool full = mpwc_table_is_full(combiner->table) ||
                      mpwc_groups_bytes(combiner->groups) > combiner->config.budget / NAMES_SHARE;
    return !full || start_drain(combiner, error);
}

bool mpwc_combiner_add(MpwcCombiner *combiner, const MpwcBatch *words, GError **error)
{
    if (combiner->groups != NULL)
        return add_to_group(combiner, *words, error);
    /* The gate would call for the sample before the table has much to offer. */
    const bool gated = combiner->gate != NULL && !combiner->config.awaits_sample;
    const MpwcBatch admitted = gated ? mpwc_gate_admit(combiner->gate, words) : *words;
    return add(combiner, &admitted, error) && drain_if_full(combiner->table, error);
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
    return start_drain(combiner, error);
}

static bool drains_refined(const MpwcCombiner *combiner)
{
    return combiner->refined != NULL && mpwc_table_is_draining(combiner->refined);
}

static bool drains_gate(const MpwcCombiner *combiner)
{
    return combiner->gate != NULL && mpwc_gate_holds_words(combiner->gate);
}

static bool drains_table(const MpwcCombiner *combiner)
{
    return drains_gate(combiner) || mpwc_table_is_draining(combiner->table) ||
           combiner->n_spelt < combiner->n_taken;
}

bool mpwc_combiner_is_draining(const MpwcCombiner *combiner)
{
    return drains_table(combiner) || combiner->rekeyer.busy || combiner->finishing ||
           drains_refined(combiner);
}

static size_t take_stored(MpwcCombiner *combiner, MpwcRecord *records)
{
    if (drains_gate(combiner))
        return mpwc_gate_take(combiner->gate, records);
    return counts_documents(combiner)
               ? mpwc_documents_take(&combiner->documents, combiner->table, records)
               : mpwc_table_take(combiner->table, records, NULL, MPWC_RECORD_BATCH);
}

static size_t take_keys(MpwcCombiner *combiner, MpwcRecord *records)
{
    if (combiner->groups == NULL)
        return take_stored(combiner, records);
    if (combiner->n_spelt == combiner->n_taken) {
        combiner->n_taken = take_stored(combiner, combiner->taken);
        combiner->n_spelt = 0;
    }
    const size_t n = mpwc_groups_spell(combiner->groups, combiner->taken + combiner->n_spelt,
                                       combiner->n_taken - combiner->n_spelt, records);
    combiner->n_spelt += n;
    return n;
}

bool mpwc_combiner_take(MpwcCombiner *combiner, MpwcRecord records[MPWC_RECORD_BATCH], size_t *n,
                        GError **error)
{
    MpwcTable *refined = combiner->refined;
    *n = 0;
    if (drains_refined(combiner)) {
        *n = mpwc_table_take(refined, records, NULL, MPWC_RECORD_BATCH);
    } else if (combiner->rekeyer.busy) {
        size_t words = 0;
        return mpwc_rekeyer_next(&combiner->rekeyer, records, refined != NULL ? &words : n,
                                 error) &&
               (words == 0 || (mpwc_table_add_records(refined, records, words, error) &&
                               drain_if_full(refined, error)));
    } else if (!drains_table(combiner)) {
        combiner->finishing = false;
        return mpwc_table_start_drain(refined, error);
    } else if (combiner->rekeyer.deferred != NULL) {
        mpwc_rekeyer_begin(&combiner->rekeyer, records, take_keys(combiner, records));
    } else {
        *n = take_keys(combiner, records);
    }
    return true;
}

/* A stage on a sample's way to its sink. */
typedef struct {
    MpwcCombiner *combiner;
    MpwcRecordSink sink;
} Sampler;

static MPWC_CHECKED bool spell_sample(void *self, const MpwcRecord *labelled, size_t n,
                                      GError **error)
{
    const Sampler *sampler = self;
    for (size_t first = 0, some; first < n; first += some) {
        MpwcRecord spelt[MPWC_RECORD_BATCH];
        some = mpwc_groups_spell(sampler->combiner->groups, labelled + first, n - first, spelt);
        if (!sampler->sink.take(sampler->sink.self, spelt, some, error))
            return false;
    }
    return true;
}

static MPWC_CHECKED bool refine_sample(void *self, const MpwcRecord *tokens, size_t n,
                                       GError **error)
{
    const Sampler *sampler = self;
    MpwcRekeyer *rekeyer = &sampler->combiner->rekeyer;
    for (mpwc_rekeyer_begin(rekeyer, tokens, n); rekeyer->busy;) {
        MpwcRecord words[MPWC_RECORD_BATCH];
        if (!mpwc_rekeyer_next(rekeyer, words, &n, error) ||
            (n > 0 && !sampler->sink.take(sampler->sink.self, words, n, error)))
            return false;
    }
    return true;
}

bool mpwc_combiner_sample(MpwcCombiner *combiner, size_t wanted, MpwcRecordSink sink,
                          GError **error)
{
    combiner->config.awaits_sample = false;
    Sampler refining = {combiner, sink};
    if (combiner->rekeyer.deferred != NULL)
        sink = (MpwcRecordSink){refine_sample, &refining};
    Sampler spelling = {combiner, sink};
    if (combiner->groups != NULL)
        sink = (MpwcRecordSink){spell_sample, &spelling};
    return mpwc_table_sample(combiner->table, wanted, sink, error);
}

uint64_t mpwc_combiner_balance(const MpwcCombiner *combiner)
{
    return mpwc_table_balance(combiner->table) +
           (combiner->refined != NULL ? mpwc_table_balance(combiner->refined) : 0);
}
