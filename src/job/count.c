#include "job/count.h"

#include "count/combiner.h"
#include "job/by.h"
#include "job/intake.h"
#include "job/loop.h"

typedef struct {
    const MpwcContext *context;
    MpwcIntake *intake; /* NULL if there is a tape */
    MpwcForeknowledge known;
    MpwcCombiner *combiner;
    MpwcShuffle *shuffle;
    MpwcDivision *division; /* may be NULL */
    bool last_drain;
} Counting;

/* For the audit. A tag stands for 1, and only --once-per makes them. */
static uint64_t weigh(const MpwcContext *context, const MpwcRecord *records, size_t n)
{
    const uint64_t tag = context->options->rules.once != MPWC_ONCE_NEVER ? MPWC_DOCUMENT_TAG : 0;
    uint64_t weight = 0;
    for (size_t i = 0; i < n; i++)
        weight += records[i].count & tag ? 1 : records[i].count;
    return weight;
}

static MPWC_CHECKED bool drain(Counting *counting, MpwcTurn *turn, GError **error)
{
    const MpwcContext *context = counting->context;
    /* Splitters are chosen as soon as one table is full, or else when all the text is counted. */
    if (counting->division != NULL && mpwc_division_needs_splitters(counting->division)) {
        turn->votes = counting->last_drain ? 1 : context->ranks;
        return true;
    }
    for (size_t i = 0; i < MPWC_BATCHES_A_STEP && mpwc_combiner_is_draining(counting->combiner) &&
                       mpwc_shuffle_has_room(counting->shuffle);
         i++) {
        mpwc_figures_switch(context->figures, MPWC_TIME_SHUFFLE);
        MpwcRecord records[MPWC_RECORD_BATCH];
        size_t n;
        if (!mpwc_combiner_take(counting->combiner, records, &n, error))
            return false;
        *mpwc_account(context, MPWC_ACCOUNT_COUNTS) += weigh(context, records, n);
        mpwc_shuffle_put(counting->shuffle, records, n);
        turn->moved = true;
    }
    turn->finished = counting->last_drain && !mpwc_combiner_is_draining(counting->combiner);
    return true;
}

static MPWC_CHECKED bool add(Counting *counting, MpwcBatch words, bool shared, GError **error)
{
    if (counting->known.screen != NULL)
        words = mpwc_screen_sift(counting->known.screen, &words, shared);
    return words.n == 0 || mpwc_combiner_add(counting->combiner, &words, error);
}

static MPWC_CHECKED bool combine(Counting *counting, const MpwcYield *yield, GError **error)
{
    MpwcCombiner *combiner = counting->combiner;
    if (yield->n_counts > 0)
        return mpwc_combiner_add_records(combiner, yield->counts, yield->n_counts, error);
    if (yield->words.n == 0)
        return true;
    const bool shared =
        yield->chunk->shared && counting->context->options->rules.once == MPWC_ONCE_PER_FILE;
    if (shared)
        mpwc_combiner_share(combiner, yield->chunk->document);
    return mpwc_enter_group(counting->context, yield, combiner, error) &&
           add(counting, yield->words, shared, error);
}

static MPWC_CHECKED bool finish(Counting *counting, MpwcTurn *turn, GError **error)
{
    turn->moved = counting->last_drain = true;
    return mpwc_combiner_finish(counting->combiner, error);
}

static MPWC_CHECKED bool replay(Counting *counting, MpwcTurn *turn, GError **error)
{
    const MpwcBatch words = mpwc_tape_play(counting->known.tape);
    turn->moved = true;
    turn->done += words.n;
    return words.n > 0 ? add(counting, words, false, error) : finish(counting, turn, error);
}

static MPWC_CHECKED bool step(void *self, MpwcTurn *turn, GError **error)
{
    Counting *counting = self;
    MpwcFigures *figures = counting->context->figures;
    if (mpwc_combiner_is_draining(counting->combiner))
        return drain(counting, turn, error);
    mpwc_figures_switch(figures, MPWC_TIME_COUNT);
    if (counting->intake == NULL)
        return replay(counting, turn, error);
    if (mpwc_intake_is_done(counting->intake))
        return finish(counting, turn, error);
    turn->done = figures->tally.read.bytes;
    MpwcYield yield;
    return mpwc_intake_step(counting->intake, &yield, &turn->moved, error) &&
           combine(counting, &yield, error);
}

static void serve(void *self)
{
    mpwc_intake_serve(((Counting *)self)->intake);
}

static MPWC_CHECKED bool choose_splitters(void *self, GError **error)
{
    const Counting *counting = self;
    g_auto(MpwcBuffer) sample = {0};
    /* A rank that has just failed must still take part, but its combiner is of no more use. */
    bool sampled =
        mpwc_comm_failure(counting->context->comm) != NULL ||
        mpwc_combiner_sample(counting->combiner, mpwc_ranges_sample_size(counting->context->ranks),
                             mpwc_ranges_sampler(&sample), error);
    mpwc_agree_on_splitters(counting->context, counting->division, mpwc_buffer_bytes(&sample));
    return sampled;
}

/* Whether a team's ranges should wait for the totals. Groups often come one after another, and
 * earlier results are in word order. So the first full table is no fair sample, and could leave one
 * rank all of its team's work. For a team of two, that costs no more than the second shuffle. */
static bool ranges_need_totals(const MpwcContext *context)
{
    return (context->keys->grouped || context->options->selection.merging) &&
           context->ranks > 2 * context->parts;
}

static MpwcReduced *new_reduced(const MpwcContext *context, size_t budget)
{
    const MpwcOptions *options = context->options;
    MpwcSorterConfig sorter = {.order.kind = MPWC_BY_WORD, .budget = budget};
    /* One part in word order is also Hadoop's one part. Any other order needs the totals first. */
    if (options->sort == MPWC_SORT_COUNT || ranges_need_totals(context) ||
        (options->sort == MPWC_SORT_WORD && context->parts > 1)) {
        sorter.order.kind = mpwc_sums_in_word_order(context) ? MPWC_BY_WORD : MPWC_BY_HASH;
        return mpwc_reduced_new(context, sorter, NULL);
    }
    if (context->parts > context->ranks)
        sorter.order.kind = MPWC_BY_PART;
    MpwcRoster roster = {context->ranks, context->parts, MIN(context->ranks, context->parts)};
    return mpwc_reduced_new(context, sorter,
                            mpwc_division_new(&(MpwcDivisionConfig){context->kernel, roster,
                                                                    .hashed = true, MPWC_BY_WORD}));
}

static MpwcCombiner *new_combiner(const MpwcContext *context, MpwcWords *words,
                                  const MpwcDivision *division, size_t budget)
{
    const MpwcOptions *options = context->options;
    MpwcCountMode mode = options->selection.merging               ? MPWC_COUNT_WEIGHTED
                         : options->rules.once != MPWC_ONCE_NEVER ? MPWC_COUNT_ONCE
                                                                  : MPWC_COUNT_EACH;
    return mpwc_combiner_new(&(MpwcCombinerConfig){
        context->kernel, words, mode, options->rules.unicode, budget, context->keys->grouped,
        options->rules.repair, division != NULL && mpwc_division_needs_splitters(division)});
}

/* The table and the sorter give way alike. */
static size_t left_of(size_t budget, const MpwcBudgets *budgets, MpwcForeknowledge known)
{
    const size_t taken = (known.screen != NULL ? mpwc_screen_bytes(known.screen) : 0) +
                         (known.tape != NULL ? mpwc_tape_bytes(known.tape) : 0);
    const double share = (double)taken / (double)(budgets->table + budgets->sorter);
    return budget - (size_t)((double)budget * MIN(share, MPWC_FOREKNOWLEDGE_SHARE));
}

MpwcReduced *mpwc_count(const MpwcContext *context, MpwcListing *listing, MpwcWords *words,
                        MpwcInspector *inspector, MpwcForeknowledge known, GError **error)
{
    const MpwcBudgets *budgets = &context->budgets;
    g_autoptr(MpwcReduced) reduced = new_reduced(context, left_of(budgets->sorter, budgets, known));
    MpwcRouter router = reduced->division != NULL ? mpwc_division_router(reduced->division)
                                                  : mpwc_route_evenly(&context->ranks);
    g_autoptr(MpwcIntake) intake =
        known.tape == NULL ? mpwc_intake_new(context, listing, words, inspector) : NULL;
    g_autoptr(MpwcCombiner) combiner =
        new_combiner(context, words, reduced->division, left_of(budgets->table, budgets, known));
    g_autoptr(MpwcShuffle) shuffle = mpwc_shuffle_new(context, router, reduced->sorter);
    Counting counting = {context, intake, known, combiner, shuffle, reduced->division};
    const MpwcPhase phase = {.activity = {"counting", intake != NULL ? "B" : "n-grams"},
                             .work = intake != NULL ? mpwc_listing_bytes(listing)
                                                    : mpwc_tape_words(known.tape),
                             .step = step,
                             .self = &counting,
                             .shuffle = shuffle,
                             .serve = intake != NULL ? serve : NULL,
                             .collective = choose_splitters};
    if (!mpwc_run_phase(context, &phase, error) ||
        (intake != NULL && !mpwc_intake_conclude(intake, error)))
        return NULL;
    *mpwc_account(context, MPWC_ACCOUNT_WORDS) += mpwc_combiner_balance(combiner);
    return g_steal_pointer(&reduced);
}
