#include "job/prefilter_plan.h"

#include "archive/container.h"
#include "count/cells.h"
#include "count/sketch.h"
#include "job/count.h"
#include "stream/identify.h"

/* Of prose, and what gzip and zstd make of it. */
#define WORD_BYTES  6.0
#define PACKED_GAIN 3.0

/* Below these amounts of text, in all and for a rank, one pass is over in no time. */
#define LEAST_TEXT      (8.0 * MPWC_MIB)
#define LEAST_RANK_TEXT (1.0 * MPWC_MIB)

/* What a screen saves for a byte of text, in the units of MpwcCodec.cost. A first pass may spend it
 * on decoding. */
#define SAVING 5.0

/* Documents up to this size fit an MpwcSeen. The screen lets the rest of larger ones through. */
#define SMALL_FILE (256.0 * MPWC_KIB)

/* Prose has hardly more n-grams that recur than one in this many of its words. */
#define WORDS_FOR_TOP 64.0

/* Beyond this many for each of a rank's n-grams, cells take longer to sum than they save. */
#define CELLS_FOR_NGRAM 8.0
/* These fit the second-level cache, so fewer would save nothing. */
#define CELLS_AT_NO_COST (256.0 * 1024)

typedef struct {
    bool rereadable;
    double text, small_text;    /* estimates of all, and of that in small files */
    double decoding, most_text; /* the cost of all; the text of the largest compressed file */
} Survey;

static Survey survey(const MpwcListing *listing)
{
    Survey found = {true};
    for (guint i = 0; i < listing->files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(listing, i);
        const MpwcCodec *codec = mpwc_codec_of_name(file->name);
        const MpwcContainer *container = mpwc_container_of_name(file->name);
        const unsigned cost = codec != NULL ? codec->cost : container != NULL ? container->cost : 1;
        const double text = (double)file->size * (cost > 1 ? PACKED_GAIN : 1);
        found.rereadable &= !file->local;
        found.text += text;
        found.small_text += text <= SMALL_FILE ? text : 0;
        if (cost > 1) {
            found.decoding += (double)file->size * cost;
            found.most_text = MAX(found.most_text, text);
        }
    }
    return found;
}

static bool has_floor(const MpwcOptions *options)
{
    /* One n-gram of a file may count for several groups, which the screen cannot see. */
    return options->rules.ngram > 1 && !options->selection.merging &&
           (mpwc_overall_top(options) > 0 || options->min_count > 1) &&
           !(options->rules.once == MPWC_ONCE_PER_FILE && options->by == MPWC_GROUP_BY_FIELD);
}

static bool has_selective_top(const MpwcOptions *options, const Survey *input)
{
    const uint64_t top = mpwc_overall_top(options);
    return top > 0 && (double)top * WORDS_FOR_TOP <= input->text / WORD_BYTES;
}

/* --only leaves few n-grams as it is. Patterns and sentences take longer to find than to count. */
static bool may_pay(const MpwcOptions *options, const Survey *input)
{
    return input->text >= LEAST_TEXT && input->decoding <= SAVING * input->text &&
           (options->min_count > 1 || has_selective_top(options, input)) && options->only == NULL &&
           options->skip == NULL && options->rules.span != MPWC_SPAN_SENTENCE &&
           (options->rules.once != MPWC_ONCE_PER_FILE || input->small_text >= input->text / 2);
}

static double ngrams_in(const MpwcOptions *options, const Survey *input)
{
    return input->text / WORD_BYTES * (options->rules.ngram - options->rules.least_ngram + 1);
}

/* A cell and its bit in the screen. */
static size_t cells_in(size_t bytes)
{
    return CLAMP(bytes * 8 / (8 * sizeof(MpwcCell) + 1), 1, MPWC_CELLS_LIMIT);
}

/* The noise in a cell is the n-grams divided by the cells, and must stay well below the floor. */
static size_t choose_cells(const MpwcContext *context, const Survey *input)
{
    const MpwcOptions *options = context->options;
    const double ranks = context->ranks;
    /* One rank decodes a stream. Past a few ranks, the others would wait for it twice. */
    if (input->text < LEAST_RANK_TEXT * ranks || input->most_text * ranks > 2 * input->text)
        return 0;
    const double ngrams = ngrams_in(options, input);
    const double room =
        MIN((double)cells_in(context->budgets.sketch), CELLS_FOR_NGRAM * ngrams / ranks);
    double wanted = 0;
    if (options->min_count > 1) {
        const double saturated = ngrams / (double)(MIN(options->min_count, MPWC_CELL_MOST) - 1);
        wanted = room >= 1.5 * saturated ? 4 * saturated : 0;
    }
    if (has_selective_top(options, input)) {
        /* The Kth count grows with the text as the noise does, so K decides, until cells stick. */
        const double top = (double)options->top;
        if (room >= MIN(256 * top, ngrams) && room >= 8 * ngrams / MPWC_CELL_MOST)
            wanted = MAX(wanted, CLAMP(2048 * top, ngrams / 4, 4 * ngrams));
    }
    return wanted > 0 ? (size_t)MIN(MAX(wanted, CELLS_AT_NO_COST), room) : 0;
}

/* What passes the screen of a --top needs little memory. That of a --min-count may be a third of
 * the n-grams. */
static size_t tape_budget(const MpwcContext *context, size_t cells)
{
    const double share = context->options->top > 0 ? MPWC_FOREKNOWLEDGE_SHARE : 0.25;
    const size_t room =
        (size_t)(share * (double)(context->budgets.table + context->budgets.sorter));
    return room - MIN(room, cells * sizeof(MpwcCell));
}

/* Plain words are made again as fast as they are stored. A tape has no documents or groups, and a
 * table's reader needs the memory for itself. */
static bool wants_tape(const MpwcContext *context, const Survey *input, size_t cells)
{
    const MpwcOptions *options = context->options;
    const bool costly = mpwc_rules_change_words(&options->rules) || input->decoding > 0 ||
                        options->fields.json_paths->len > 0 || options->encoding != NULL ||
                        options->stopwords != NULL;
    /* Ends of lines and punctuation may leave this little of the estimate. */
    const double least_bytes =
        0.6 * (input->text + ngrams_in(options, input) * MPWC_TAPE_WORD_BYTES);
    return costly && options->rules.once == MPWC_ONCE_NEVER &&
           options->by == MPWC_GROUP_BY_NOTHING && options->fields.columns->len == 0 &&
           least_bytes <= (double)tape_budget(context, cells) * context->ranks;
}

/* What rank 0 tells the others. */
enum {
    ELIGIBLE,
    CELLS,
    TAPED,
    CHOICES,
};

static void choose(const MpwcContext *context, const MpwcListing *listing, uint64_t chosen[CHOICES])
{
    const Survey input = survey(listing);
    const size_t forced = context->budgets.forced_sketch;
    if (!input.rereadable || (forced == 0 && !may_pay(context->options, &input)))
        return;
    chosen[ELIGIBLE] = true;
    chosen[CELLS] = forced > 0 ? cells_in(forced) : choose_cells(context, &input);
    chosen[TAPED] = wants_tape(context, &input, chosen[CELLS]);
}

MpwcPrefilterPlan mpwc_prefilter_plan(const MpwcContext *context, const MpwcListing *listing)
{
    if (!has_floor(context->options))
        return (MpwcPrefilterPlan){0};
    uint64_t chosen[CHOICES] = {0};
    if (listing != NULL)
        choose(context, listing, chosen);
    mpwc_comm_sum(context->comm, chosen, CHOICES);
    return (MpwcPrefilterPlan){chosen[ELIGIBLE] > 0, chosen[CELLS],
                               chosen[TAPED] > 0 ? tape_budget(context, chosen[CELLS]) : 0};
}
