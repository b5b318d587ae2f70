#include "input/reader.h"

#include "base/error.h"
#include "input/cutter.h"
#include "input/layout.h"
#include "input/transcode.h"

#include <inttypes.h>

struct MpwcReader {
    MpwcReaderConfig config;
    MpwcBytes task; /* the pieces that are not yet open */
    MpwcBuffer seams[MPWC_SPLITTERS];

    bool has_shape;
    uint64_t shaped_file; /* the last that was probed */
    MpwcShape shape;

    MpwcPiece piece;
    bool is_part;
    MpwcSource source; /* without a stream between pieces */
    MpwcCutter cutter;
    uint64_t tallied_bytes, lines;
};

MpwcReader *mpwc_reader_new(const MpwcReaderConfig *config)
{
    MpwcReader *reader = g_new0(MpwcReader, 1);
    reader->config = *config;
    return reader;
}

static void close_piece(MpwcReader *reader)
{
    mpwc_source_clear(&reader->source);
    mpwc_cutter_clear(&reader->cutter);
}

void mpwc_reader_free(MpwcReader *reader)
{
    close_piece(reader);
    for (size_t i = 0; i < MPWC_SPLITTERS; i++)
        mpwc_buffer_clear(&reader->seams[i]);
    g_free(reader);
}

void mpwc_reader_start(MpwcReader *reader, MpwcBytes task)
{
    reader->task = task;
}

bool mpwc_reader_is_done(const MpwcReader *reader)
{
    return reader->source.stream == NULL && reader->task.size == 0;
}

MpwcBytes mpwc_reader_seams(const MpwcReader *reader, size_t splitter)
{
    return mpwc_buffer_bytes(&reader->seams[splitter]);
}

bool mpwc_reader_check(const MpwcReader *reader, GError **error)
{
    return reader->source.stream == NULL || mpwc_file_check(reader->source.stream, error) ||
           mpwc_name_file(reader->piece.path, error);
}

/* The planner only guesses which files can be divided. If this one cannot, its first piece becomes
 * the whole file, and the others have nothing to read. */
static MPWC_CHECKED bool open_stream(MpwcReader *reader, const MpwcSourceConfig *source,
                                     GError **error)
{
    MpwcPiece *piece = &reader->piece;
    if (!mpwc_piece_is_whole(piece)) {
        if (!reader->has_shape || reader->shaped_file != piece->file)
            reader->has_shape = mpwc_source_probe(piece, source, &reader->shape, error);
        if (!reader->has_shape)
            return false;
        reader->shaped_file = piece->file;
        if (reader->shape.divisible)
            return mpwc_source_open_part(piece, source, &reader->shape, reader->seams,
                                         &reader->source, error);
        if (piece->begin > 0)
            return true;
        piece->end = piece->size;
    }
    return mpwc_source_open(piece, source, &reader->source, error);
}

static void settle_range(const MpwcPiece *piece, uint64_t begin, uint64_t end, MpwcReadTally *tally)
{
    tally->ledger.balance[MPWC_ACCOUNT_STORED] -=
        mpwc_range_worth(piece->file, piece->size, begin, end);
}

/* For a piece that cannot be read any further. */
static MPWC_CHECKED bool give_up(MpwcReader *reader, MpwcReadTally *tally, GError **error)
{
    const MpwcPiece *piece = &reader->piece;
    close_piece(reader);
    settle_range(piece, piece->begin, piece->end, tally);
    if (!mpwc_piece_is_whole(piece)) {
        tally->ledger.broken_pieces++;
        if (reader->config.names_ranges)
            g_prefix_error(error, "bytes %" PRIu64 " to %" PRIu64 ": ", piece->begin, piece->end);
    }
    return mpwc_name_file(piece->path, error);
}

static MPWC_CHECKED bool open_piece(MpwcReader *reader, GError **error)
{
    const char *path = reader->piece.path, *slash = strrchr(path, '/');
    MpwcSourceConfig source = reader->config.source;
    source.trust_name = reader->is_part =
        reader->config.reads_parts && mpwc_is_part_name(slash != NULL ? slash + 1 : path);
    reader->tallied_bytes = reader->lines = 0;
    bool opened = open_stream(reader, &source, error);
    reader->cutter = (MpwcCutter){reader->source.stream, &reader->source.framing, MPWC_UNIT_LIMIT,
                                  .leading = reader->piece.begin > 0 && !reader->source.aligned};
    return opened;
}

static MpwcPosition position_of_cut(const MpwcReader *reader)
{
    const MpwcPiece *piece = &reader->piece;
    bool plain = reader->source.stream != NULL && reader->source.stream->below == NULL;
    /* By the file and not the piece, so that a message does not depend on how the file was dealt.
     */
    bool numbered = reader->source.framing.numbers_lines && !piece->divisible;
    return (MpwcPosition){piece->path, piece->file,
                          reader->cutter.offset + (plain ? piece->begin : 0),
                          plain ? 0 : piece->begin, numbered ? reader->lines : MPWC_NO_LINE};
}

static void make_block(MpwcReader *reader, MpwcBytes text, MpwcBlock *block, MpwcReadTally *tally)
{
    const MpwcPiece *piece = &reader->piece;
    tally->text_bytes += text.size;
    block->before = reader->cutter.last;
    block->at_start = piece->begin == 0 && reader->cutter.offset == 0;
    block->streamed = piece->streamed;
    block->shared = piece->streamed || !mpwc_piece_is_whole(piece);
    block->format = reader->source.framing.format;
    block->context = mpwc_buffer_bytes(&reader->source.framing.context);
    block->is_part = reader->is_part;
    block->root = piece->root;
    const size_t mark = strlen(MPWC_UTF8_MARK);
    if (block->at_start && !reader->is_part && mpwc_bytes_have_prefix(text, MPWC_UTF8_MARK, mark)) {
        text = mpwc_bytes_after(text, mark);
        block->start.offset += mark;
        tally->ledger.balance[MPWC_ACCOUNT_TEXT] -= mark;
        reader->cutter.at_end &= text.size > 0; /* a lone byte order mark is no line */
    }
    block->text = text;
    if (reader->config.counts_lines || reader->source.framing.numbers_lines) {
        uint64_t lines = reader->config.kernel->count_lines(text, block->before);
        reader->lines += lines;
        tally->lines += lines;
    }
}

static void finish_piece(MpwcReader *reader, MpwcReadTally *tally)
{
    const MpwcCutter *cutter = &reader->cutter;
    tally->lines += cutter->at_end && cutter->last != '\n' && cutter->last != '\r';
    MpwcFileProgress read = mpwc_file_progress(reader->source.stream);
    settle_range(&reader->piece, read.begin, read.complete ? read.end : read.begin + read.bytes,
                 tally);
    close_piece(reader);
}

static bool fail_too_long(const MpwcReader *reader, const MpwcPosition *position, GError **error)
{
    g_autofree char *why = g_strdup_printf(
        "a %s is longer than 256 MiB; --keep-going passes over it", reader->source.framing.unit);
    return mpwc_fail_at(position, why, error);
}

static MPWC_CHECKED bool read_on(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                                 GError **error)
{
    MpwcBytes text;
    g_autoptr(GError) damage = NULL;
    MpwcCut cut = mpwc_cutter_next(&reader->cutter, &text, &damage);
    block->start = position_of_cut(reader);
    uint64_t bytes = mpwc_file_progress(reader->source.stream).bytes;
    tally->bytes += bytes - reader->tallied_bytes;
    reader->tallied_bytes = bytes;
    tally->ledger.balance[MPWC_ACCOUNT_TEXT] += reader->cutter.owed;
    reader->cutter.owed = 0;

    /* A file that shrank reads as zeros, which explains any complaint about its content. */
    if (cut != MPWC_CUT_TEXT && cut != MPWC_CUT_MORE && !mpwc_reader_check(reader, error))
        return false;
    switch (cut) {
    case MPWC_CUT_TEXT:
        make_block(reader, text, block, tally);
        break;
    case MPWC_CUT_MORE:
        break;
    case MPWC_CUT_TOO_LONG:
        reader->lines++;
        return fail_too_long(reader, &block->start, error);
    case MPWC_CUT_END:
        finish_piece(reader, tally);
        break;
    case MPWC_CUT_FAILED:
        g_propagate_error(error, g_steal_pointer(&damage));
        return give_up(reader, tally, error);
    }
    return true;
}

bool mpwc_reader_next(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally, GError **error)
{
    *block = (MpwcBlock){0};
    if (reader->source.stream == NULL && mpwc_task_next(&reader->task, &reader->piece) &&
        !open_piece(reader, error)) {
        block->start = (MpwcPosition){reader->piece.path, reader->piece.file, reader->piece.begin};
        return give_up(reader, tally, error);
    }
    if (reader->source.stream != NULL)
        return read_on(reader, block, tally, error);
    close_piece(reader);
    return true;
}

bool mpwc_read_text(const char *path, const char *encoding, MpwcBuffer *text, GError **error)
{
    g_auto(MpwcBuffer) task = {0};
    mpwc_task_append(&task, &(MpwcPiece){.path = path});
    g_autoptr(MpwcReader) reader = mpwc_reader_new(&(MpwcReaderConfig){
        .source = {.file.block_bytes = MPWC_BLOCK_BYTES, .encoding = encoding}});
    MpwcReadTally tally = {0};
    for (mpwc_reader_start(reader, mpwc_buffer_bytes(&task)); !mpwc_reader_is_done(reader);) {
        MpwcBlock block;
        if (!mpwc_reader_next(reader, &block, &tally, error))
            return false;
        mpwc_buffer_append(text, block.text.data, block.text.size);
    }
    return true;
}
