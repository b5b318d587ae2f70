#include "job/reduced.h"

MpwcReduced *mpwc_reduced_new(const MpwcContext *context, MpwcSorterConfig sorter,
                              MpwcDivision *division)
{
    sorter.order.parts = context->parts;
    sorter.order.kernel = context->kernel;
    sorter.tagged = context->options->rules.once != MPWC_ONCE_NEVER;
    sorter.temp_dir = context->temp_dir;
    MpwcReduced *reduced = g_new(MpwcReduced, 1);
    *reduced = (MpwcReduced){mpwc_sorter_new(&sorter), division, .context = context};
    return reduced;
}

void mpwc_reduced_free(MpwcReduced *reduced)
{
    reduced->context->figures->tally.spilled_bytes += mpwc_sorter_spilled_bytes(reduced->sorter);
    mpwc_sorter_free(reduced->sorter);
    g_clear_pointer(&reduced->quota, mpwc_quota_free);
    g_clear_pointer(&reduced->division, mpwc_division_free);
    g_free(reduced);
}

static void enter_in_figures(const MpwcPass *pass)
{
    const MpwcContext *context = pass->reduced->context;
    MpwcJobTally *tally = &context->figures->tally;
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i < pass->n; i++) {
        low += (uint32_t)pass->records[i].count;
        high += pass->records[i].count >> 32;
    }
    *mpwc_account(context, MPWC_ACCOUNT_COUNTS) -=
        low + (high << 32) + (pass->done ? mpwc_sorter_repeated_tags(pass->reduced->sorter) : 0);
    mpwc_tally_add_words(tally, low, high);
    tally->distinct_words += pass->n;
    MpwcRecord words[MPWC_RECORD_BATCH];
    const bool grouped = context->keys->grouped;
    for (size_t i = 0; grouped && i < pass->n; i++)
        words[i].word = mpwc_key_word(pass->records[i].word);
    /* Which of the rarer n-grams a prefilter lets through depends on the ranks and the budget. */
    if (context->census != NULL)
        mpwc_census_add(context->census, pass->records, pass->n, grouped,
                        tally->omits_distinct > 0 ? context->options->min_count : 0);
    context->kernel->count_traits(grouped ? words : pass->records, pass->n, tally->traits);
}

bool mpwc_pass_next(MpwcPass *pass, GError **error)
{
    if (!mpwc_sorter_next(pass->reduced->sorter, pass->records, &pass->n, &pass->done, error))
        return false;
    pass->read += pass->n;
    if (pass->tallies)
        enter_in_figures(pass);
    if (pass->least > 1) {
        size_t kept = 0;
        for (size_t i = 0; i < pass->n; i++) {
            pass->records[kept] = pass->records[i];
            kept += pass->records[i].count >= pass->least;
        }
        pass->n = kept;
    }
    if (pass->sieve.sift != NULL && pass->n > 0)
        pass->n = pass->sieve.sift(pass->sieve.self, pass->records, pass->n);
    return true;
}
