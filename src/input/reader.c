#include "input/reader.h"

#include "base/error.h"
#include "input/bundle.h"
#include "input/text_reader.h"
#include "result/layout.h"

#include <inttypes.h>

/* Bounds a call that fills a bundle, as members may give no text. */
#define STEPS_A_BUNDLE 1024

struct MpwcReader {
    MpwcReaderConfig config;
    MpwcBytes task; /* the pieces that are not yet open */
    MpwcBuffer seams[MPWC_DIVIDERS];

    bool has_shape;
    uint64_t shaped_file; /* the last that was probed */
    MpwcShape shape;

    MpwcPiece piece;
    uint64_t tallied_bytes;

    /* If the piece is of an archive. */
    MpwcMembers *members;
    MpwcStream *archive;
    MpwcArchiveEntry entry;
    MpwcBuffer bundle;

    /* The text under way: the piece's, or else a member's. */
    bool is_small;     /* it is a member that goes into one bundle whole */
    MpwcSource source; /* without a stream between texts */
    MpwcTextReader text;
};

MpwcReader *mpwc_reader_new(const MpwcReaderConfig *config)
{
    MpwcReader *reader = g_new0(MpwcReader, 1);
    reader->config = *config;
    return reader;
}

static void close_text(MpwcReader *reader)
{
    mpwc_source_clear(&reader->source);
    mpwc_text_reader_clear(&reader->text);
    reader->is_small = false;
}

static void close_piece(MpwcReader *reader)
{
    close_text(reader);
    g_clear_pointer(&reader->members, mpwc_members_free);
    g_clear_pointer(&reader->archive, mpwc_stream_free);
}

/* The stream that has the piece's file at its bottom; NULL between pieces. */
static MpwcStream *stored_stream(const MpwcReader *reader)
{
    return reader->archive != NULL ? reader->archive : reader->source.stream;
}

void mpwc_reader_free(MpwcReader *reader)
{
    close_piece(reader);
    for (size_t i = 0; i < MPWC_DIVIDERS; i++)
        mpwc_buffer_clear(&reader->seams[i]);
    mpwc_buffer_clear(&reader->bundle);
    g_free(reader);
}

void mpwc_reader_start(MpwcReader *reader, MpwcBytes task)
{
    reader->task = task;
}

bool mpwc_reader_is_done(const MpwcReader *reader)
{
    return stored_stream(reader) == NULL && reader->bundle.size == 0 && reader->task.size == 0;
}

MpwcBytes mpwc_reader_seams(const MpwcReader *reader, size_t divider)
{
    return mpwc_buffer_bytes(&reader->seams[divider]);
}

bool mpwc_reader_check(const MpwcReader *reader, GError **error)
{
    return stored_stream(reader) == NULL || mpwc_file_check(stored_stream(reader), error) ||
           mpwc_name_file(reader->piece.path, error);
}

/* Whether the piece may start or end in the middle of a text. */
static bool splits_text(const MpwcPiece *piece)
{
    return !mpwc_piece_is_whole(piece) && !piece->members.known;
}

/* The planner only guesses which files can be divided. If this one cannot, its first piece becomes
 * the whole file, and the others have nothing to read. */
static MPWC_CHECKED bool open_stream(MpwcReader *reader, const MpwcSourceConfig *source,
                                     GError **error)
{
    MpwcPiece *piece = &reader->piece;
    if (splits_text(piece)) {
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

/* Enters a range of stored bytes in the ledger as dealt with. */
static void settle_range(const MpwcPiece *piece, uint64_t begin, uint64_t end, MpwcReadTally *tally)
{
    tally->ledger.balance[MPWC_ACCOUNT_STORED] -=
        mpwc_range_worth(piece->file, piece->size, begin, end);
}

/* For a piece that cannot be read any further. Names it in the error, and returns false. */
static MPWC_CHECKED bool give_up_piece(MpwcReader *reader, MpwcReadTally *tally, GError **error)
{
    const MpwcPiece *piece = &reader->piece;
    close_piece(reader);
    settle_range(piece, piece->begin, piece->end, tally);
    if (splits_text(piece)) {
        tally->ledger.broken_pieces++;
        if (reader->config.names_ranges)
            g_prefix_error(error, "bytes %" PRIu64 " to %" PRIu64 ": ", piece->begin, piece->end);
    }
    return mpwc_name_file(piece->path, error);
}

static MpwcSourceConfig configure_source(const MpwcReader *reader, const char *path)
{
    const char *slash = strrchr(path, '/');
    MpwcSourceConfig source = reader->config.source;
    source.trust_name =
        reader->config.reads_parts && mpwc_is_part_name(slash != NULL ? slash + 1 : path);
    return source;
}

static void start_text(MpwcReader *reader, bool is_part)
{
    const MpwcPiece *piece = &reader->piece;
    MpwcTextConfig config = {
        reader->config.kernel, reader->config.counts_lines,
        .common = {.start = {piece->path, piece->file},
                   .shared = (piece->streamed && !reader->is_small) || splits_text(piece),
                   .streamed = piece->streamed,
                   .is_part = is_part,
                   .root = piece->root}};
    if (reader->members != NULL) {
        config.common.start.path = reader->entry.path;
        config.common.start.member = reader->entry.number;
    } else {
        config.begin = piece->begin;
        config.divisible = piece->divisible;
    }
    reader->text = mpwc_text_reader(&reader->source, &config);
}

static MPWC_CHECKED bool open_piece(MpwcReader *reader, MpwcReadTally *tally, GError **error)
{
    const MpwcSourceConfig source = configure_source(reader, reader->piece.path);
    reader->tallied_bytes = 0;
    if (!open_stream(reader, &source, error))
        return false;
    if (reader->source.container == NULL) {
        start_text(reader, source.trust_name);
        return true;
    }
    tally->members.archives += reader->piece.begin == 0;
    reader->archive = g_steal_pointer(&reader->source.stream);
    reader->members = mpwc_members_open(
        g_steal_pointer(&reader->source.container),
        &(MpwcWalkConfig){reader->archive, &reader->piece, source.file.block_bytes}, source.members,
        error);
    return reader->members != NULL;
}

static void tally_stored_bytes(MpwcReader *reader, MpwcReadTally *tally)
{
    uint64_t bytes = mpwc_file_progress(stored_stream(reader)).bytes;
    tally->bytes += bytes - reader->tallied_bytes;
    reader->tallied_bytes = bytes;
}

static void finish_piece(MpwcReader *reader, MpwcReadTally *tally)
{
    MpwcFileProgress read = mpwc_file_progress(stored_stream(reader));
    settle_range(&reader->piece, read.begin, read.complete ? read.end : read.begin + read.bytes,
                 tally);
    close_piece(reader);
}

static void finish_text(MpwcReader *reader, MpwcReadTally *tally)
{
    if (reader->members != NULL)
        close_text(reader);
    else
        finish_piece(reader, tally);
}

static MPWC_CHECKED bool give_up_text(MpwcReader *reader, MpwcReadTally *tally, GError **error)
{
    if (reader->members == NULL)
        return give_up_piece(reader, tally, error);
    close_text(reader);
    return mpwc_name_file(reader->entry.path, error);
}

static MPWC_CHECKED bool read_on(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                                 GError **error)
{
    g_autoptr(GError) damage = NULL;
    const MpwcCut cut = mpwc_text_reader_next(&reader->text, block, tally, &damage);
    tally_stored_bytes(reader, tally);
    if (cut == MPWC_CUT_TEXT || cut == MPWC_CUT_MORE)
        return true;
    /* A file that shrank reads as zeros, which explains any complaint about its content. The check
     * takes system calls, so sound members leave it to the end of their archive. */
    if ((damage != NULL || reader->members == NULL) && !mpwc_reader_check(reader, error))
        return false;
    if (cut == MPWC_CUT_END) {
        finish_text(reader, tally);
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&damage));
    return cut == MPWC_CUT_FAILED && give_up_text(reader, tally, error);
}

static MPWC_CHECKED bool open_member(MpwcReader *reader, GError **error)
{
    const MpwcSourceConfig source = configure_source(reader, reader->entry.path);
    if (!mpwc_source_open_member(mpwc_members_stream(reader->members), reader->entry.path, &source,
                                 &reader->source, error))
        return false;
    reader->is_small = reader->source.stream->below == NULL &&
                       reader->entry.member.size <= source.file.block_bytes;
    start_text(reader, source.trust_name);
    return true;
}

/* Moves on in an archive. Sets *busy if that took a whole step. */
static MPWC_CHECKED bool walk_on(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                                 bool *busy, GError **error)
{
    g_autoptr(GError) damage = NULL;
    const MpwcArchiveEntry *entry = &reader->entry;
    const MpwcWalk step =
        mpwc_members_next(reader->members, &reader->entry, &tally->members, &damage);
    const bool found = step == MPWC_WALK_MEMBER;
    block->start = (MpwcPosition){reader->piece.path, reader->piece.file, .member = entry->number};
    *busy = step == MPWC_WALK_BUSY;
    tally_stored_bytes(reader, tally);
    if (*busy || (found && (!entry->chosen || open_member(reader, &damage))))
        return true;
    if (!mpwc_reader_check(reader, error))
        return false;
    if (step == MPWC_WALK_END) {
        finish_piece(reader, tally);
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&damage));
    return (found ? give_up_text : give_up_piece)(reader, tally, error);
}

static MPWC_CHECKED bool step(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                              bool *busy, GError **error)
{
    if (stored_stream(reader) == NULL && mpwc_task_next(&reader->task, &reader->piece) &&
        !open_piece(reader, tally, error)) {
        block->start = (MpwcPosition){reader->piece.path, reader->piece.file, reader->piece.begin};
        return give_up_piece(reader, tally, error);
    }
    if (reader->source.stream != NULL)
        return read_on(reader, block, tally, error);
    if (reader->members != NULL)
        return walk_on(reader, block, tally, busy, error);
    close_piece(reader);
    return true;
}

static bool has_bundle_to_give(const MpwcReader *reader)
{
    return reader->members == NULL ||
           (reader->bundle.size >= reader->config.source.file.block_bytes && !reader->is_small);
}

/* Gives a large block as it is, and small ones once they fill a bundle. */
static MPWC_CHECKED bool step_to_bundle(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                                        GError **error)
{
    bool busy = false;
    for (size_t i = 0; i < STEPS_A_BUNDLE && !busy && !has_bundle_to_give(reader); i++) {
        if (!step(reader, block, tally, &busy, error))
            return false;
        if (!reader->is_small && block->text.size > reader->config.source.file.block_bytes / 2)
            return true;
        if (block->text.size > 0)
            mpwc_bundle_add(&reader->bundle, block);
        *block = (MpwcBlock){0};
    }
    if (has_bundle_to_give(reader)) {
        *block = (MpwcBlock){mpwc_buffer_bytes(&reader->bundle), .start.path = reader->piece.path,
                             .streamed = true, .is_bundle = true};
        reader->bundle.size = 0;
    }
    return true;
}

bool mpwc_reader_next(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally, GError **error)
{
    *block = (MpwcBlock){0};
    if (reader->bundle.size > 0 || (reader->members != NULL && reader->piece.streamed))
        return step_to_bundle(reader, block, tally, error);
    bool busy;
    return step(reader, block, tally, &busy, error);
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
