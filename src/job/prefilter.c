#include "job/prefilter.h"

#include "job/checkpoint.h"
#include "job/intake.h"
#include "job/loop.h"
#include "job/order.h"
#include "job/prefilter_plan.h"

/* One with a guess, and one with what that has shown. */
#define TRIES 2

/* A table counts this many distinct n-grams as fast as a sketch takes them. Under --min-count it
 * wins with more, since n-grams that recur pass the screen anyway. */
#define FEW_FOR_TOP       ((size_t)1 << 18)
#define FEW_FOR_MIN_COUNT ((size_t)1 << 20)

typedef struct {
    const MpwcContext *context;
    MpwcListing *listing;
    MpwcWords *words;
    MpwcInspector *inspector;
    MpwcPrefilterPlan plan;
    MpwcCheckpoint start;
} Job;

typedef struct {
    MpwcFigures *figures;
    MpwcIntake *intake;
    MpwcSketch *sketch;
    MpwcTape *tape;
    size_t few;
    bool abandoned; /* on all ranks or on none */
} Sketching;

static MPWC_CHECKED bool sketch_step(void *self, MpwcTurn *turn, GError **error)
{
    const Sketching *sketching = self;
    mpwc_figures_switch(sketching->figures, MPWC_TIME_COUNT);
    MpwcYield yield;
    if (!mpwc_intake_step(sketching->intake, &yield, &turn->moved, error))
        return false;
    mpwc_sketch_add(sketching->sketch, &yield.words);
    mpwc_tape_record(sketching->tape, &yield.words);
    turn->done = sketching->figures->tally.read.bytes;
    turn->finished = mpwc_intake_is_done(sketching->intake);
    turn->votes = !turn->finished && !sketching->abandoned &&
                  mpwc_sketch_is_repetitive(sketching->sketch, sketching->few);
    return true;
}

/* Every rank has found that one pass would do better. The tasks that are left must still be taken.
 */
static MPWC_CHECKED bool abandon(void *self, G_GNUC_UNUSED GError **error)
{
    Sketching *sketching = self;
    sketching->abandoned = true;
    mpwc_intake_skim(sketching->intake);
    return true;
}

static void serve(void *self)
{
    mpwc_intake_serve(((Sketching *)self)->intake);
}

static MPWC_CHECKED bool fill_sketch(const Job *job, Sketching *sketching, GError **error)
{
    const MpwcContext *context = job->context;
    g_autoptr(MpwcIntake) intake = sketching->intake =
        mpwc_intake_new(context, job->listing, job->words, job->inspector);
    const MpwcPhase phase = {.activity = {"sketching", "B"},
                             .work = mpwc_listing_bytes(job->listing),
                             .step = sketch_step,
                             .self = sketching,
                             .serve = serve,
                             .collective = abandon};
    /* What was only skimmed is no ground for a verdict on the input. */
    return mpwc_run_phase(context, &phase, error) &&
           (sketching->abandoned || mpwc_intake_conclude(intake, error));
}

static void sum_over_ranks(void *comm, uint64_t *values, size_t n)
{
    mpwc_comm_sum(comm, values, n);
}

/* The notes say how many distinct n-grams have each trait, so those are counted however rare. */
static MpwcScreen *new_screen(const MpwcContext *context, const MpwcSketch *sketch, MpwcCell floor)
{
    const MpwcOptions *options = context->options;
    MpwcScreenConfig config = {context->kernel, floor,
                               .once = options->rules.once != MPWC_ONCE_NEVER};
    for (MpwcTrait trait = 0; trait < MPWC_TRAITS; trait++)
        config.traits[trait] =
            mpwc_options_want_notes(options) &&
            (!options->rules.unicode || trait == MPWC_TRAIT_INVALID || trait == MPWC_TRAIT_NUL);
    return mpwc_screen_new(sketch, &config);
}

/* What the first pass leaves to the second. */
typedef struct {
    MpwcForeknowledge known; /* nothing if a screen would not help */
    MpwcCell floor;
    uint64_t fingerprint;
} Prefilter;

static void clear_prefilter(Prefilter *filter)
{
    g_clear_pointer(&filter->known.screen, mpwc_screen_free);
    g_clear_pointer(&filter->known.tape, mpwc_tape_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prefilter, clear_prefilter)

/* The floor is `least`, or a guess for `top` if that is not 0 and the guess is higher. */
static MPWC_CHECKED bool make_prefilter(const Job *job, uint64_t least, uint64_t top,
                                        Prefilter *filter, GError **error)
{
    const MpwcContext *context = job->context;
    g_autoptr(MpwcSketch) sketch =
        mpwc_sketch_new(job->plan.cells, context->options->rules.once != MPWC_ONCE_NEVER);
    g_autoptr(MpwcTape) tape = mpwc_tape_new(job->plan.tape);
    Sketching sketching = {context->figures, NULL, sketch, tape,
                           top > 0 ? FEW_FOR_TOP : FEW_FOR_MIN_COUNT};
    if (!fill_sketch(job, &sketching, error))
        return false;
    if (sketching.abandoned)
        return mpwc_checkpoint_restore(&job->start, error);
    mpwc_figures_switch(context->figures, MPWC_TIME_SHUFFLE);
    const MpwcCell sure = (MpwcCell)MIN(least, MPWC_CELL_MOST);
    if (context->ranks > 1)
        mpwc_sketch_sum(sketch, top > 0 ? MPWC_CELL_MOST : sure,
                        (MpwcSummer){sum_over_ranks, context->comm});
    const MpwcCell guess = top > 0 ? mpwc_sketch_guess_floor(sketch, top) : 0;
    filter->floor = MAX(sure, guess);
    filter->fingerprint = mpwc_sketch_fingerprint(sketch);
    filter->known.screen = filter->floor > 1 ? new_screen(context, sketch, filter->floor) : NULL;
    if (filter->floor <= 1 || mpwc_comm_min(context->comm, mpwc_tape_is_whole(tape)) == 0)
        return mpwc_checkpoint_restore(&job->start, error);
    filter->known.tape = g_steal_pointer(&tape);
    return true;
}

/* Collective. Not so if --keep-going has passed over a read that failed only once, or if a file
 * has changed in a way that its stamp does not show. */
static bool saw_same_text(const MpwcContext *context, const Prefilter *filter)
{
    uint64_t fingerprint = mpwc_screen_fingerprint(filter->known.screen);
    mpwc_comm_sum(context->comm, &fingerprint, 1);
    return fingerprint == filter->fingerprint;
}

/* Sets *kept to the counts if they hold the whole result. Otherwise forgets them, and sets *least
 * to a floor for another try, or to 1. */
static MPWC_CHECKED bool count_sifted(const Job *job, const Prefilter *filter, MpwcReduced **kept,
                                      uint64_t *least, GError **error)
{
    const MpwcContext *context = job->context;
    g_autoptr(MpwcReduced) reduced =
        mpwc_count(context, job->listing, job->words, job->inspector, filter->known, error);
    uint64_t needed = MAX(context->options->min_count, 1);
    if (reduced == NULL ||
        (needed < filter->floor && !mpwc_find_floor(reduced, false, &needed, error)))
        return false;
    const bool same = saw_same_text(context, filter);
    if (same && needed >= filter->floor) {
        mpwc_tally_add_words(&context->figures->tally, mpwc_screen_dropped(filter->known.screen),
                             0);
        *kept = g_steal_pointer(&reduced);
        return true;
    }
    *least = same ? needed : 1;
    /* The audit needs the totals tallied. */
    return mpwc_find_floor(reduced, true, &needed, error) &&
           mpwc_checkpoint_restore(&job->start, error);
}

MpwcReduced *mpwc_count_wanted(const MpwcContext *context, MpwcListing *listing, MpwcWords *words,
                               MpwcInspector *inspector, GError **error)
{
    const MpwcPrefilterPlan plan = mpwc_prefilter_plan(context, listing);
    context->figures->tally.omits_distinct = plan.eligible;
    const Job job = {context, listing, words, inspector, plan, mpwc_checkpoint(context, inspector)};
    uint64_t least = context->options->min_count, top = mpwc_overall_top(context->options);
    MpwcReduced *reduced = NULL;
    for (size_t try = 0; try < TRIES && plan.cells > 0 && (least > 1 || top > 0); try++) {
        g_auto(Prefilter) filter = {0};
        if (!make_prefilter(&job, least, top, &filter, error))
            return NULL;
        if (filter.known.screen == NULL)
            break;
        if (!count_sifted(&job, &filter, &reduced, &least, error) || reduced != NULL)
            return reduced;
        top = 0;
    }
    return mpwc_count(context, listing, words, inspector, (MpwcForeknowledge){0}, error);
}
