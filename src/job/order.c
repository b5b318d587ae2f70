#include "job/order.h"

#include "job/loop.h"
#include "reduce/contenders.h"
#include "reduce/histogram.h"

/* A pass that gives its totals, or only the first `wanted` of them, to a sink. */
typedef struct {
    MpwcPass pass;
    MpwcRecordSink sink;
    uint64_t wanted;
} Survey;

static MPWC_CHECKED bool survey_step(void *self, MpwcTurn *turn, GError **error)
{
    Survey *survey = self;
    MpwcPass *pass = &survey->pass;
    mpwc_figures_switch(pass->reduced->context->figures, MPWC_TIME_SHUFFLE);
    if (!mpwc_pass_next(pass, error))
        return false;
    size_t n = MIN(pass->n, survey->wanted);
    survey->wanted -= n;
    *turn = (MpwcTurn){true, pass->done || survey->wanted == 0, pass->read};
    return n == 0 || survey->sink.take(survey->sink.self, pass->records, n, error);
}

static MPWC_CHECKED bool run_survey(const char *name, Survey *survey, GError **error)
{
    const MpwcReduced *summed = survey->pass.reduced;
    const uint64_t work = survey->wanted == UINT64_MAX ? mpwc_sorter_records(summed->sorter) : 0;
    mpwc_sorter_rewind(summed->sorter, false);
    return mpwc_run_phase(summed->context,
                          &(MpwcPhase){{name, "records"}, work, survey_step, survey}, error);
}

bool mpwc_find_floor(MpwcReduced *summed, bool tallies, uint64_t *least, GError **error)
{
    const MpwcContext *context = summed->context;
    g_autofree MpwcHistogram *histogram = g_new0(MpwcHistogram, 1);
    Survey survey = {
        {summed, *least, .tallies = tallies}, mpwc_histogram_sink(histogram), UINT64_MAX};
    if (!run_survey("ranking", &survey, error))
        return false;
    mpwc_comm_sum(context->comm, histogram->words, MPWC_HISTOGRAM_BUCKETS);
    uint64_t floor = mpwc_histogram_floor(histogram, context->options->top);
    *least = MAX(*least, floor);
    return true;
}

/* The K of --top, if that holds within groups; else 0. */
static uint64_t top_of_groups(const MpwcContext *context)
{
    return context->keys->grouped ? context->options->top : 0;
}

/* In hash order, a rank's first totals are a fair sample; in word order, it takes a whole pass.
 * Either is the same whoever counted what, and so the parts are cut in the same places. */
static MPWC_CHECKED bool choose_splitters(MpwcReduced *summed, uint64_t least,
                                          MpwcDivision *division, GError **error)
{
    const MpwcContext *context = summed->context;
    g_auto(MpwcContenders) contenders = {top_of_groups(context)};
    MpwcThinning thinning = {mpwc_ranges_sample_size(context->ranks)};
    Survey survey = {{summed, least, .sieve = mpwc_contenders_sieve(&contenders)},
                     mpwc_ranges_thinner(&thinning),
                     mpwc_sums_in_word_order(context) ? UINT64_MAX : thinning.wanted};
    const bool sampled = run_survey("sampling", &survey, error);
    if (sampled)
        mpwc_agree_on_splitters(context, division, mpwc_buffer_bytes(&thinning.sample));
    mpwc_buffer_clear(&thinning.sample);
    return sampled;
}

/* Finds where the top K of each group end. */
static MPWC_CHECKED bool set_quota(MpwcReduced *ordered, GError **error)
{
    const MpwcContext *context = ordered->context;
    MpwcQuota *quota = ordered->quota = mpwc_quota_new(ordered->division, top_of_groups(context));
    Survey survey = {{ordered}, mpwc_quota_surveyor(quota), UINT64_MAX};
    if (!run_survey("ranking", &survey, error))
        return false;
    mpwc_comm_sum(context->comm, mpwc_quota_tails(quota),
                  mpwc_division_segments(ordered->division));
    ordered->lines = mpwc_quota_settle(quota);
    return true;
}

typedef struct {
    MpwcPass pass;
    MpwcShuffle *shuffle;
} Ordering;

static MPWC_CHECKED bool order_step(void *self, MpwcTurn *turn, GError **error)
{
    Ordering *ordering = self;
    MpwcPass *pass = &ordering->pass;
    const MpwcContext *context = pass->reduced->context;
    for (size_t i = 0;
         i < MPWC_BATCHES_A_STEP && !pass->done && mpwc_shuffle_has_room(ordering->shuffle); i++) {
        mpwc_figures_switch(context->figures, MPWC_TIME_SHUFFLE);
        if (!mpwc_pass_next(pass, error))
            return false;
        *mpwc_account(context, MPWC_ACCOUNT_SORTED) += pass->n;
        mpwc_shuffle_put(ordering->shuffle, pass->records, pass->n);
        *turn = (MpwcTurn){true, pass->done, pass->read};
    }
    return true;
}

static MpwcReduced *new_reduced(const MpwcContext *context, const MpwcReduced *summed)
{
    const MpwcOptions *options = context->options;
    const MpwcOrderKind order = options->sort != MPWC_SORT_COUNT ? MPWC_BY_WORD
                                : context->keys->grouped         ? MPWC_BY_GROUP_COUNT
                                                                 : MPWC_BY_COUNT;
    const bool hashed = options->sort == MPWC_SORT_PARTS;
    /* Only one writer can tell where the top K end. */
    const MpwcRoster roster = {context->ranks, context->parts,
                               options->top > 0 ? 1 : MIN(context->ranks, context->parts)};
    /* The combiner is gone, so its memory is free for a second sorter. */
    const MpwcSorterConfig sorter = {.order.kind = order,
                                     .budget = context->budgets.table,
                                     .presorted = mpwc_sums_in_word_order(context),
                                     .donor = summed->sorter};
    MpwcReduced *reduced = mpwc_reduced_new(
        context, sorter,
        mpwc_division_new(&(MpwcDivisionConfig){context->kernel, roster, hashed, order}));
    reduced->sifted = true;
    return reduced;
}

MpwcReduced *mpwc_order(const MpwcContext *context, MpwcReduced *summed, GError **error)
{
    g_auto(MpwcContenders) contenders = {top_of_groups(context)};
    const bool has_floor = context->options->top > 0 && contenders.top == 0;
    uint64_t least = context->options->min_count;
    g_autoptr(MpwcReduced) ordered = new_reduced(context, summed);
    if ((has_floor && !mpwc_find_floor(summed, true, &least, error)) ||
        (mpwc_division_needs_splitters(ordered->division) &&
         !choose_splitters(summed, least, ordered->division, error)))
        return NULL;

    g_autoptr(MpwcShuffle) shuffle =
        mpwc_shuffle_new(context, mpwc_division_router(ordered->division), ordered->sorter);
    Ordering ordering = {{summed, least, .tallies = !has_floor, mpwc_contenders_sieve(&contenders)},
                         shuffle};
    const MpwcPhase phase = {.activity = {"ordering", "records"},
                             .work = mpwc_sorter_records(summed->sorter),
                             .step = order_step,
                             .self = &ordering,
                             .shuffle = shuffle};
    mpwc_sorter_rewind(summed->sorter, true);
    if (!mpwc_run_phase(context, &phase, error))
        return NULL;
    ordered->lines = mpwc_sorter_records(ordered->sorter);
    *mpwc_account(context, MPWC_ACCOUNT_SORTED) -= ordered->lines;
    return contenders.top == 0 || set_quota(ordered, error) ? g_steal_pointer(&ordered) : NULL;
}
