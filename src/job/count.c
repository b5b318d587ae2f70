#include "job/state.h"

#include "base/error.h"
#include "count/documents.h"
#include "input/seam.h"
#include "shuffle/partition.h"

typedef struct {
    MpwcJob *job;
    MpwcTable *table;
    MpwcDocuments documents; /* with --once-per */
    MpwcTable *refined;      /* sums the words of tokens, where a token may hold several */
    MpwcExchange *exchange;
    MpwcBuffer seams;
} Counting;

/* Draining, in the reverse of the order that words take: table, refiner, second table, exchange. */

static bool take_refined(void *self, const MpwcRecord *words, size_t n, GError **error)
{
    Counting *counting = self;
    return mpwc_table_add_records(counting->refined, words, n, error) &&
           (!mpwc_table_is_full(counting->refined) ||
            mpwc_table_drain(counting->refined, 0, mpwc_exchange_sink(counting->exchange), error));
}

static bool take_tokens(void *self, const MpwcRecord *tokens, size_t n, GError **error)
{
    Counting *counting = self;
    MpwcRecordSink next = counting->refined != NULL ? (MpwcRecordSink){take_refined, counting}
                                                    : mpwc_exchange_sink(counting->exchange);
    mpwc_words_begin_refining(counting->job->words, tokens, n);
    for (bool done = false; !done;) {
        MpwcRecord words[MPWC_RECORD_BATCH];
        if (!mpwc_words_next_refined(counting->job->words, words, &n, &done, error) ||
            (n > 0 && !next.take(next.self, words, n, error)))
            return false;
    }
    return true;
}

static bool drain_table(Counting *counting, GError **error)
{
    MpwcRecordSink sink = mpwc_words_refine_later(counting->job->words)
                              ? (MpwcRecordSink){take_tokens, counting}
                              : mpwc_exchange_sink(counting->exchange);
    if (counting->job->options->rules.once != MPWC_ONCE_NEVER)
        return mpwc_documents_drain(&counting->documents, counting->table, sink, error);
    return mpwc_table_drain(counting->table, 0, sink, error);
}

/* When one table is full, all are drained: the other ranks would be idle in the meantime, and would
 * soon each call a meeting of their own. */
static bool meet(void *self, GError **error)
{
    Counting *counting = self;
    MpwcFigures *figures = &counting->job->figures;
    MpwcTime interrupted = mpwc_figures_switch(figures, MPWC_TIME_SHUFFLE);
    if (*error == NULL)
        drain_table(counting, error);
    bool finished = mpwc_exchange_finish(counting->exchange, error);
    mpwc_figures_switch(figures, interrupted);
    return finished;
}

static bool drain_if_full(Counting *counting, GError **error)
{
    if (!mpwc_table_is_full(counting->table))
        return true;
    mpwc_figures_switch(&counting->job->figures, MPWC_TIME_SHUFFLE);
    bool drained = mpwc_pulse_call_meeting(counting->job->pulse, error);
    mpwc_figures_switch(&counting->job->figures, MPWC_TIME_COUNT);
    return drained;
}

static bool take_words(void *self, const MpwcBatch *words, GError **error)
{
    Counting *counting = self;
    bool added = counting->job->options->rules.once != MPWC_ONCE_NEVER
                     ? mpwc_documents_add(&counting->documents, counting->table, words, error)
                     : mpwc_table_add(counting->table, words, error);
    return added && drain_if_full(counting, error);
}

static bool take_chunk(void *self, const MpwcChunk *chunk, GError **error)
{
    Counting *counting = self;
    if (chunk->shared && counting->job->options->once_per_file)
        mpwc_documents_tear(&counting->documents, chunk->document);
    g_autoptr(GArray) bad_lines = g_array_new(FALSE, FALSE, sizeof(MpwcBadLine));
    mpwc_words_begin(counting->job->words, chunk, bad_lines);
    for (guint i = 0; i < bad_lines->len; i++) {
        g_autofree char *why = g_array_index(bad_lines, MpwcBadLine, i).why;
        if (i == 0)
            mpwc_fail(error, MPWC_ERROR_FAILED, "%s", why);
    }
    for (bool done = bad_lines->len > 0; !done;) {
        MpwcBatch words;
        if (!mpwc_words_next(counting->job->words, &words, &done, error) ||
            (words.n > 0 && !take_words(counting, &words, error)))
            return false;
    }
    return bad_lines->len == 0;
}

static bool take_counts(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    Counting *counting = self;
    return mpwc_table_add_records(counting->table, records, n, error) &&
           drain_if_full(counting, error);
}

static void inspect(void *inspector, const MpwcPiece *piece, bool at_file_start, MpwcBytes text)
{
    mpwc_inspect(inspector, piece->path, piece->file, at_file_start, text);
}

static bool read_share(Counting *counting, GError **error)
{
    MpwcJob *job = counting->job;
    const MpwcOptions *options = job->options;
    MpwcReaderConfig config = {
        .source = {.file = {!options->read_io, job->budgets.block, mpwc_pulse_watcher(job->pulse)},
                   .encoding = options->encoding,
                   .replace_invalid = options->rules.repair,
                   .seams = mpwc_job_splits_bzip2(job) ? &counting->seams : NULL},
        .delimiters = options->rules.delimiters,
        .whole_lines = mpwc_words_need_lines(job->words),
        .json_path = (const char *const *)options->json_path,
        .first_record = options->once_per_line ? mpwc_first_document(&job->context) : 0,
        .merge_separator = options->selection.merging ? options->separator : NULL,
        .line_counter = options->stats != NULL ? job->kernel : NULL,
        .skipped = job->skipped,
        .inspect = inspect,
        .inspector = job->inspector,
        .chunks = {take_chunk, counting},
        .records = {take_counts, counting},
    };
    MpwcBytes share = mpwc_buffer_bytes(&job->share);
    for (MpwcPiece piece; mpwc_share_next(&share, &piece);) {
        if (!mpwc_read_piece(&config, piece, &job->figures.totals.read, error))
            return false;
    }
    return true;
}

static uint64_t share_bytes(const MpwcJob *job)
{
    uint64_t bytes = 0;
    MpwcBytes share = mpwc_buffer_bytes(&job->share);
    for (MpwcPiece piece; mpwc_share_next(&share, &piece);)
        bytes += piece.end - piece.begin;
    return bytes;
}

/* Collective: the faults that no rank can see alone. Only rank 0 fails. */
static bool check_input(Counting *counting, GError **error)
{
    const MpwcJob *job = counting->job;
    g_auto(MpwcBuffer) seams = {0};
    mpwc_comm_gather(job->comm, mpwc_buffer_bytes(&counting->seams), &seams);
    MpwcReadTally read = mpwc_figures_sum(&job->figures, job->comm).read;
    if (job->rank != 0)
        return true;
    uint64_t file;
    if (!mpwc_seams_check(&seams, &file)) {
        g_autofree char *path = mpwc_file_path(mpwc_listing_file(job->listing, file));
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: the bzip2 data is damaged (its blocks do not add up to the stream "
                         "checksum); get a whole copy",
                         path);
    }
    return read.records_with_field > 0 || read.records_without_field == 0 ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "no JSON record has the field '%s'; check the --json-field",
                     job->options->json_field);
}

static bool count_and_shuffle(Counting *counting, GError **error)
{
    MpwcJob *job = counting->job;
    mpwc_pulse_begin(job->pulse, (MpwcPhase){"counting:B", share_bytes(job), meet, counting});
    mpwc_figures_switch(&job->figures, MPWC_TIME_COUNT);
    read_share(counting, error);
    mpwc_figures_switch(&job->figures, MPWC_TIME_WAIT);
    if (!mpwc_pulse_end(job->pulse, error))
        return false;

    mpwc_figures_switch(&job->figures, MPWC_TIME_SHUFFLE);
    if (check_input(counting, error) && drain_table(counting, error) && counting->refined != NULL)
        mpwc_table_drain(counting->refined, 0, mpwc_exchange_sink(counting->exchange), error);
    mpwc_exchange_finish(counting->exchange, error);
    return mpwc_comm_agree(job->comm, error);
}

bool mpwc_job_count(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    job->inspector = mpwc_inspector_new(&job->context);
    MpwcPartitioner partitioner = {job->kernel, job->parts, job->ranks};
    bool direct = mpwc_job_is_one_shuffle(job);
    MpwcOrderKind order = !direct                   ? MPWC_BY_HASH
                          : job->parts > job->ranks ? MPWC_BY_PART
                                                    : MPWC_BY_WORD;
    job->sorter = mpwc_job_new_sorter(job, order, job->budgets.sorter);

    MpwcCountMode mode = options->selection.merging               ? MPWC_COUNT_WEIGHTED
                         : options->rules.once != MPWC_ONCE_NEVER ? MPWC_COUNT_ONCE
                                                                  : MPWC_COUNT_EACH;
    bool splits_tokens = options->rules.unicode && mpwc_words_refine_later(job->words);
    size_t budget = splits_tokens ? job->budgets.table / 2 : job->budgets.table;
    g_autoptr(MpwcTable) table = mpwc_table_new(job->kernel, mode, budget);
    g_autoptr(MpwcTable) refined =
        splits_tokens ? mpwc_table_new(job->kernel, MPWC_COUNT_WEIGHTED, budget) : NULL;
    g_autoptr(MpwcExchange) exchange =
        mpwc_exchange_new(job->comm, job->budgets.outbox,
                          (direct ? mpwc_route_by_part : mpwc_route_evenly)(&partitioner),
                          mpwc_sorter_inbox(job->sorter));

    Counting counting = {job, table, .refined = refined, .exchange = exchange};
    bool counted = count_and_shuffle(&counting, error);
    job->figures.totals.shuffled_bytes += mpwc_exchange_sent_bytes(exchange);
    mpwc_documents_clear(&counting.documents);
    mpwc_buffer_clear(&counting.seams);
    return counted;
}
