#include "job/write.h"

#include "job/loop.h"
#include "shuffle/relay.h"

/* A message of lines stays in the second-level cache between being made and being written. */
#define MESSAGE_MOST  (256 * MPWC_KIB)
#define MESSAGE_LEAST (4 * MPWC_KIB)

/* Every rank: from its totals to messages of lines. */
typedef struct {
    MpwcPass pass;
    size_t formatted; /* of the pass's records */
    uint64_t wanted;  /* more lines than this cannot be in the result */
    MpwcRowStyle style;
    size_t window, message_bytes; /* how far it may be ahead of the writer, and in what steps */
    MpwcBuffer text;
    uint32_t segment; /* of `text` */
    uint64_t lines;   /* in `text` */
    bool done;
} Producer;

/* A team's first rank: from those to part files. */
typedef struct {
    MpwcCollector *collector;
    MpwcParts *parts;
    uint64_t lines, written; /* for one order across the parts */
    bool done;
} Writer;

typedef struct {
    const MpwcContext *context;
    const MpwcDivision *division;
    MpwcTeam team;
    Producer producer;
    Writer writer;
} Writing;

static bool is_hashed(const Writing *writing)
{
    return mpwc_division_config(writing->division)->hashed;
}

static void send_lines(Writing *writing)
{
    Producer *producer = &writing->producer;
    if (producer->lines > 0)
        mpwc_relay_send(writing->context->mail, writing->team, &producer->text, producer->segment,
                        producer->lines);
    producer->lines = 0;
}

/* How many of the records are in the segment of the first, which it sets. */
static size_t find_segment(const Writing *writing, const MpwcRecord *records, size_t n,
                           uint32_t *segment)
{
    uint32_t segments[MPWC_RECORD_BATCH];
    mpwc_division_find(writing->division, records + n - 1, 1, segment);
    if (*segment == writing->producer.segment)
        return n;
    mpwc_division_find(writing->division, records, n, segments);
    *segment = segments[0];
    size_t same = 1;
    while (same < n && segments[same] == *segment)
        same++;
    return same;
}

static void format_some(Writing *writing)
{
    Producer *producer = &writing->producer;
    const MpwcRecord *records = producer->pass.records + producer->formatted;
    uint32_t segment;
    size_t n = find_segment(
        writing, records, MIN(producer->pass.n - producer->formatted, producer->wanted), &segment);
    if (segment != producer->segment)
        send_lines(writing);
    producer->segment = segment;
    n = mpwc_rows_write(&producer->style, records, n, producer->message_bytes, &producer->text);
    producer->formatted += n;
    producer->lines += n;
    producer->wanted -= n;
    if (producer->text.size >= producer->message_bytes)
        send_lines(writing);
}

static MPWC_CHECKED bool produce(Writing *writing, MpwcTurn *turn, GError **error)
{
    const MpwcContext *context = writing->context;
    Producer *producer = &writing->producer;
    MpwcPass *pass = &producer->pass;
    if (producer->done ||
        mpwc_mail_unreceived(context->mail, writing->team.first_rank) > producer->window)
        return true;
    mpwc_figures_switch(context->figures, MPWC_TIME_WRITE);
    turn->moved = true;
    for (size_t i = 0; i < MPWC_BATCHES_A_STEP && !pass->done && producer->wanted > 0; i++) {
        if (producer->formatted == pass->n) {
            producer->formatted = 0;
            if (!mpwc_pass_next(pass, error))
                return false;
            *mpwc_account(context, MPWC_ACCOUNT_LINES) += is_hashed(writing) ? pass->n : 0;
        }
        if (producer->formatted < pass->n)
            format_some(writing);
        if (producer->lines == 0 && pass->n > 0)
            break; /* a message has gone, so look at the window again */
    }
    turn->done = pass->read;
    producer->done = pass->done || producer->wanted == 0;
    if (producer->done) {
        send_lines(writing);
        mpwc_relay_end(context->mail, writing->team);
    }
    return true;
}

/* Takes the first n lines off the others. */
static MpwcBytes take_lines(const MpwcRowFormat *format, MpwcRelayed *lines, uint64_t n)
{
    MpwcBytes all = lines->text;
    lines->n -= n;
    lines->text = mpwc_bytes_after(all, lines->n == 0 ? all.size : 0);
    for (MpwcBytes *rest = &lines->text; lines->n > 0 && n > 0; n--)
        *rest = mpwc_bytes_after(*rest, mpwc_rows_measure(format, *rest));
    return (MpwcBytes){all.data, all.size - lines->text.size};
}

/* Only the writer knows which lines are past the end of --top. */
static void tally_changes(const MpwcContext *context, MpwcBytes text)
{
    const MpwcOptions *options = context->options;
    MpwcJobTally *tally = &context->figures->tally;
    if (options->format->count_guarded != NULL)
        tally->guarded_cells += options->format->count_guarded(text);
    if (options->implies_repair && tally->replacements == 0)
        tally->replacements = mpwc_rows_have_replacement(text);
}

static MPWC_CHECKED bool write_lines(Writing *writing, uint32_t part, MpwcRelayed *lines,
                                     uint64_t n, GError **error)
{
    *mpwc_account(writing->context, MPWC_ACCOUNT_LINES) -= n;
    writing->writer.written += n;
    const MpwcBytes text = take_lines(writing->producer.style.format, lines, n);
    tally_changes(writing->context, text);
    return mpwc_parts_write(writing->writer.parts, part, text, error);
}

/* Spreads the team's lines evenly over its parts, and drops those past the end of --top. */
static MPWC_CHECKED bool write_in_order(Writing *writing, MpwcRelayed *lines, GError **error)
{
    const Writer *writer = &writing->writer;
    const MpwcTeam *team = &writing->team;
    const uint64_t each = (writer->lines - 1) / (team->end_part - team->first_part) + 1;
    while (lines->n > 0 && writer->written < writer->lines) {
        uint64_t n = MIN(each - writer->written % each, writer->lines - writer->written);
        if (!write_lines(writing, team->first_part + (uint32_t)(writer->written / each), lines,
                         MIN(n, lines->n), error))
            return false;
    }
    return true;
}

static bool has_own_parts(const Writing *writing)
{
    return is_hashed(writing) && writing->context->parts >= writing->context->ranks;
}

static MPWC_CHECKED bool write_some(Writing *writing, MpwcTurn *turn, GError **error)
{
    Writer *writer = &writing->writer;
    MpwcRelayed lines;
    bool arrived = mpwc_collector_next(writer->collector, &lines);
    writer->done = mpwc_collector_is_done(writer->collector);
    turn->moved = arrived || writer->done;
    if (!turn->moved)
        return true;
    mpwc_figures_switch(writing->context->figures, MPWC_TIME_WRITE);
    if (writer->done)
        return mpwc_parts_finish(writer->parts, error);
    if (!is_hashed(writing))
        return write_in_order(writing, &lines, error);
    return write_lines(writing, has_own_parts(writing) ? lines.segment : writing->team.first_part,
                       &lines, lines.n, error);
}

static MPWC_CHECKED bool step(void *self, MpwcTurn *turn, GError **error)
{
    Writing *writing = self;
    bool stepped = (writing->writer.done || write_some(writing, turn, error)) &&
                   (turn->moved || produce(writing, turn, error));
    turn->finished = writing->writer.done && writing->producer.done;
    return stepped;
}

/* Collective. */
static uint64_t count_team_lines(const Writing *writing, const MpwcReduced *reduced)
{
    const uint32_t teams = mpwc_division_config(writing->division)->roster.teams;
    g_autofree uint64_t *lines = g_new0(uint64_t, teams);
    lines[writing->team.index] = reduced->lines;
    mpwc_comm_sum(writing->context->comm, lines, teams);
    return MIN(lines[writing->team.index], writing->producer.wanted);
}

static void open_writer(Writing *writing, MpwcPartsConfig config)
{
    const MpwcContext *context = writing->context;
    const bool own = has_own_parts(writing);
    config.first = own ? context->rank : writing->team.first_part;
    config.end = own ? context->parts : writing->team.end_part;
    config.step = own ? context->ranks : 1;
    writing->writer.parts = mpwc_parts_new(&config);
    writing->writer.collector =
        mpwc_collector_new(context->mail, writing->team, mpwc_division_segments(writing->division));
    *mpwc_account(context, MPWC_ACCOUNT_LINES) += writing->writer.lines;
}

bool mpwc_write(const MpwcContext *context, MpwcReduced *reduced,
                const MpwcDestination *destination, GError **error)
{
    const MpwcOptions *options = context->options;
    const MpwcPartsConfig parts = mpwc_destination_parts(destination);
    const MpwcTeam team =
        mpwc_team_of(mpwc_division_config(reduced->division)->roster, context->rank);
    const size_t window = context->budgets.relay / (team.end_rank - team.first_rank);
    Writing writing = {
        context,
        reduced->division,
        team,
        .producer = {.pass = {reduced, options->min_count, .tallies = !reduced->sifted},
                     .wanted =
                         options->top > 0 && reduced->quota == NULL ? options->top : UINT64_MAX,
                     .style = parts.style,
                     .window = window,
                     .message_bytes = CLAMP(window / 2, MIN(MESSAGE_LEAST, context->budgets.block),
                                            MESSAGE_MOST)},
        .writer.done = context->rank != team.first_rank,
    };
    if (reduced->quota != NULL)
        writing.producer.pass.sieve = mpwc_quota_sieve(reduced->quota);
    if (!is_hashed(&writing))
        writing.writer.lines = count_team_lines(&writing, reduced);
    if (!writing.writer.done)
        open_writer(&writing, parts);

    const MpwcPhase phase = {.activity = {"writing", "records"},
                             .work = mpwc_sorter_records(reduced->sorter),
                             .step = step,
                             .self = &writing};
    mpwc_sorter_rewind(reduced->sorter, true);
    bool written = mpwc_run_phase(context, &phase, error);
    context->figures->tally.written_lines = writing.writer.written;
    mpwc_buffer_clear(&writing.producer.text);
    g_clear_pointer(&writing.writer.parts, mpwc_parts_free);
    g_clear_pointer(&writing.writer.collector, mpwc_collector_free);
    return written;
}
