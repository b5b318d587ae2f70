#include "job/intake.h"

#include "base/error.h"
#include "job/inputs.h"
#include "plan/feed.h"
#include "plan/results.h"
#include "records/formats.h"

struct MpwcIntake {
    const MpwcContext *context;
    MpwcWords *words;
    MpwcInspector *inspector;
    MpwcPlan *plan; /* these two on rank 0 */
    MpwcQueue *queue;
    MpwcFeed *feed;
    MpwcParser parser;
    MpwcParsed parsed;
    bool splitting;    /* the chunk that was parsed last */
    GArray *bad_lines; /* of that chunk */
    bool skimming;
    MpwcBuffer part_lines; /* for mpwc_results_tally() */
};

static MpwcParserConfig configure_parser(const MpwcContext *context, const MpwcWords *words)
{
    const MpwcOptions *options = context->options;
    return (MpwcParserConfig){
        .kernel = context->kernel,
        .fields = &options->fields,
        .keys = *context->keys,
        .separator = options->selection.merging ? options->separator : NULL,
        .delimiters = mpwc_words_need_lines(words) ? NULL : &options->rules.delimiters,
        .paragraphs = mpwc_rules_need_paragraphs(&options->rules),
        .singly = mpwc_words_need_lines(words) || options->fields.group != NULL,
        .first_record = options->rules.once == MPWC_ONCE_PER_LINE
                            ? mpwc_first_document(context, MPWC_DOCUMENTS_RECORDS)
                            : 0,
    };
}

static MpwcReaderConfig configure_reader(const MpwcIntake *intake)
{
    const MpwcContext *context = intake->context;
    const MpwcOptions *options = context->options;
    return (MpwcReaderConfig){
        .source = {.file = {options->io, context->budgets.block},
                   .encoding = options->encoding,
                   .replace_invalid = options->rules.repair,
                   /* After damage, later pieces would count what a single rank never reaches. */
                   .divides_compressed = !options->keep_going,
                   .chooser = mpwc_record_format_chooser(&intake->parser.config),
                   .fields = &options->fields,
                   .members = mpwc_selection_filter(&options->selection)},
        .kernel = context->kernel,
        .reads_parts = options->selection.merging,
        .names_ranges = options->keep_going,
        .counts_lines = options->stats != NULL,
    };
}

MpwcIntake *mpwc_intake_new(const MpwcContext *context, MpwcListing *listing, MpwcWords *words,
                            MpwcInspector *inspector)
{
    MpwcIntake *intake = g_new(MpwcIntake, 1);
    *intake =
        (MpwcIntake){context, words, inspector,
                     .parser = {configure_parser(context, words), &context->figures->tally.records},
                     .bad_lines = mpwc_bad_lines_new()};
    const MpwcReaderConfig reader = configure_reader(intake);
    if (listing != NULL) {
        intake->plan = mpwc_plan_new(listing, context->ranks, &reader.source);
        intake->queue = mpwc_queue_new(intake->plan);
    }
    for (guint i = 0; listing != NULL && i < listing->files->len; i++) {
        const uint64_t size = mpwc_listing_file(listing, i)->size;
        *mpwc_account(context, MPWC_ACCOUNT_STORED) += mpwc_range_worth(i, size, 0, size);
    }
    intake->feed = mpwc_feed_new(&(MpwcFeedConfig){reader, context->mail, intake->queue,
                                                   context->ranks, context->budgets.sharing});
    return intake;
}

void mpwc_intake_free(MpwcIntake *intake)
{
    mpwc_feed_free(intake->feed);
    g_clear_pointer(&intake->queue, mpwc_queue_free);
    g_clear_pointer(&intake->plan, mpwc_plan_free);
    mpwc_parser_clear(&intake->parser);
    g_array_unref(intake->bad_lines);
    mpwc_buffer_clear(&intake->part_lines);
    g_free(intake);
}

void mpwc_intake_serve(MpwcIntake *intake)
{
    mpwc_feed_serve(intake->feed);
}

/* Succeeds if counting may go on. `line` is as for mpwc_parser_position(). */
static MPWC_CHECKED bool complain(MpwcIntake *intake, size_t line, const char *why, GError **error)
{
    MpwcSkipped *skipped = intake->context->skipped;
    const MpwcPosition position = mpwc_parser_position(&intake->parser, line);
    /* With --keep-going, a file that has changed is found out at its end. */
    if (skipped == NULL && !mpwc_reader_check(mpwc_feed_reader(intake->feed), error))
        return false;
    return mpwc_fail_at(&position, why, error) || mpwc_skipped_absorb_at(skipped, &position, error);
}

static MPWC_CHECKED bool read_block(MpwcIntake *intake, bool *moved, GError **error)
{
    const MpwcContext *context = intake->context;
    MpwcBlock block;
    if (!mpwc_feed_next(intake->feed, &block, &context->figures->tally.read, moved, error))
        return mpwc_skipped_absorb_at(context->skipped, &block.start, error);
    if (intake->skimming) {
        *mpwc_account(context, MPWC_ACCOUNT_TEXT) -= block.text.size;
    } else if (block.text.size > 0) {
        mpwc_inspect_block(intake->inspector, &block);
        if (context->options->selection.merging)
            mpwc_inspect_text(intake->inspector, &block, block.text);
        mpwc_parser_start(&intake->parser, &block);
    }
    return true;
}

static MPWC_CHECKED bool begin_chunk(MpwcIntake *intake, GError **error)
{
    const MpwcChunk *chunk = &intake->parsed.chunk;
    mpwc_inspect_text(intake->inspector, &intake->parser.block, chunk->text);
    mpwc_words_begin(intake->words, chunk, intake->bad_lines);
    intake->splitting = true;
    bool going = true;
    for (guint i = 0; i < intake->bad_lines->len; i++) {
        const MpwcBadLine *bad = &g_array_index(intake->bad_lines, MpwcBadLine, i);
        going = going && complain(intake, bad->line, bad->why, error);
    }
    g_array_set_size(intake->bad_lines, 0);
    return going;
}

static MPWC_CHECKED bool parse(MpwcIntake *intake, MpwcYield *yield, GError **error)
{
    MpwcParsed *parsed = &intake->parsed;
    const char *why = mpwc_parser_next(&intake->parser, parsed);
    yield->counts = parsed->counts;
    yield->n_counts = parsed->n;
    if (intake->parser.block.is_part)
        mpwc_results_tally(&intake->part_lines, &intake->parser.block.start,
                           parsed->n + (why != NULL));
    return (why == NULL || complain(intake, 0, why, error)) &&
           (parsed->chunk.text.size == 0 || begin_chunk(intake, error));
}

static MPWC_CHECKED bool split(MpwcIntake *intake, MpwcYield *yield, GError **error)
{
    bool done = false;
    if (!mpwc_words_next(intake->words, &yield->words, &done, error))
        return mpwc_name_file(intake->parser.block.start.path, error);
    intake->splitting = !done;
    return true;
}

static bool has_text(const MpwcIntake *intake)
{
    return intake->splitting || !mpwc_parser_is_done(&intake->parser);
}

bool mpwc_intake_step(MpwcIntake *intake, MpwcYield *yield, bool *moved, GError **error)
{
    *yield = (MpwcYield){.chunk = &intake->parsed.chunk, .block = &intake->parser.block};
    if (!has_text(intake))
        return read_block(intake, moved, error);
    *moved = true;
    if ((!intake->splitting && !parse(intake, yield, error)) ||
        (intake->splitting && !split(intake, yield, error)))
        return false;
    if (!has_text(intake))
        *mpwc_account(intake->context, MPWC_ACCOUNT_TEXT) -= intake->parser.block.text.size;
    return true;
}

void mpwc_intake_skim(MpwcIntake *intake)
{
    intake->skimming = true;
}

bool mpwc_intake_is_done(const MpwcIntake *intake)
{
    return !has_text(intake) && mpwc_feed_is_done(intake->feed);
}

static MPWC_CHECKED bool check_seams(const MpwcIntake *intake, size_t divider, MpwcBuffer *seams,
                                     GError **error)
{
    uint64_t file;
    if (mpwc_dividers[divider]->check(seams, &file, error))
        return true;
    g_autofree char *path = mpwc_file_path(mpwc_listing_file(intake->plan->listing, file));
    return mpwc_name_file(path, error);
}

bool mpwc_intake_conclude(MpwcIntake *intake, GError **error)
{
    const MpwcContext *context = intake->context;
    context->figures->tally.shared_bytes = mpwc_feed_shared_bytes(intake->feed);
    bool sound = mpwc_count_members(context, error);
    for (size_t i = 0; i < MPWC_DIVIDERS; i++) {
        if (mpwc_dividers[i]->check == NULL)
            continue;
        g_auto(MpwcBuffer) seams = {0};
        mpwc_comm_gather(context->comm, mpwc_reader_seams(mpwc_feed_reader(intake->feed), i),
                         &seams);
        sound = sound && (context->rank != 0 || check_seams(intake, i, &seams, error));
    }
    if (context->options->selection.merging) {
        g_auto(MpwcBuffer) tallies = {0};
        mpwc_comm_gather(context->comm, mpwc_buffer_bytes(&intake->part_lines), &tallies);
        sound =
            sound && (context->rank != 0 ||
                      mpwc_results_check_lines(intake->plan->listing, mpwc_buffer_bytes(&tallies),
                                               context->skipped, error));
    }
    const MpwcFields *fields = &context->options->fields;
    if (fields->json_paths->len > 0 || fields->group != NULL) {
        g_auto(MpwcBuffer) mine = {0};
        g_auto(MpwcBuffer) all = {0};
        mpwc_coverage_pack(&intake->parser.coverage, &mine);
        mpwc_comm_gather(context->comm, mpwc_buffer_bytes(&mine), &all);
        sound = sound && mpwc_coverage_check(mpwc_buffer_bytes(&all), fields, error);
    }
    return mpwc_comm_agree(context->comm, sound, error);
}
