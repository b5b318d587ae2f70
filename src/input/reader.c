#include "input/reader.h"

#include "base/emitter.h"
#include "base/error.h"
#include "base/layout.h"
#include "input/counts.h"
#include "input/cutter.h"
#include "input/json.h"
#include "input/transcode.h"

#include <inttypes.h>

typedef struct {
    const MpwcReaderConfig *config;
    MpwcReadTally *tally;
    MpwcPiece piece;
    bool is_part;
    MpwcCutter cutter;
    uint64_t line; /* the number of the last one, where lines are parsed */
    MpwcBuffer fields;
} Reader;

static bool parses_lines(const MpwcReaderConfig *config)
{
    return config->json_path != NULL || config->merge_separator != NULL;
}

static bool name_the_file(const MpwcPiece *piece, GError **error)
{
    if ((*error)->code != MPWC_ERROR_STOPPED)
        g_prefix_error(error, "%s: ",
                       g_str_equal(piece->path, MPWC_STDIN_PATH) ? "standard input" : piece->path);
    return false;
}

/* Reports a bad word or line, at `offset` in the piece's text. True if reading may go on. */
static bool complain(const Reader *reader, uint64_t offset, const char *why, GError **error)
{
    const MpwcPiece *piece = &reader->piece;
    if (piece->begin == 0 && parses_lines(reader->config))
        mpwc_fail(error, MPWC_ERROR_INPUT, "line %" PRIu64 ": %s", reader->line, why);
    else if (piece->begin == 0 || reader->cutter.stream->below == NULL)
        mpwc_fail(error, MPWC_ERROR_INPUT, "byte %" PRIu64 ": %s", piece->begin + offset, why);
    else
        mpwc_fail(error, MPWC_ERROR_INPUT,
                  "byte %" PRIu64 " of the blocks that follow stored byte %" PRIu64 ": %s", offset,
                  piece->begin, why);
    name_the_file(piece, error);
    return mpwc_skipped_absorb(reader->config->skipped, error);
}

static bool deliver(const Reader *reader, MpwcBytes text, GError **error)
{
    const MpwcReaderConfig *config = reader->config;
    MpwcChunk chunk = {text, reader->piece.file + 1, !mpwc_piece_is_whole(&reader->piece)};
    if (config->json_path != NULL && config->first_record != 0)
        chunk = (MpwcChunk){text, config->first_record + reader->tally->records_with_field, false};
    return text.size == 0 || config->chunks.take(config->chunks.self, &chunk, error);
}

static bool deliver_fields(Reader *reader, GError **error)
{
    MpwcBytes text = mpwc_buffer_bytes(&reader->fields);
    reader->fields.size = 0;
    return deliver(reader, text, error);
}

/* Each of these sets *why for a bad line, and fails only if its receiver does. */

static bool parse_json(Reader *reader, MpwcBytes line, const char **why, GError **error)
{
    MpwcJsonResult result = mpwc_json_field(line, reader->config->json_path, &reader->fields, why);
    reader->tally->records_without_field += result == MPWC_JSON_ABSENT;
    if (result != MPWC_JSON_FOUND)
        return true;
    reader->tally->records_with_field++;
    mpwc_buffer_append_byte(&reader->fields, '\n');
    return reader->config->first_record == 0 || deliver_fields(reader, error);
}

static bool parse_counts(const Reader *reader, MpwcBytes line, bool ended, MpwcEmitter *out,
                         const char **why, GError **error)
{
    const char *separator = reader->config->merge_separator;
    MpwcRecord record;
    if (line.size == 0)
        return true;
    *why = reader->is_part && !ended
               ? "the line has no end, so the part file is truncated"
               : mpwc_counts_parse(line, (MpwcBytes){(const uint8_t *)separator, strlen(separator)},
                                   &record);
    return *why != NULL || mpwc_emit(out, record.word, record.count, error);
}

static bool parse_lines(Reader *reader, MpwcBytes text, GError **error)
{
    const uint8_t *end = text.data + text.size;
    uint64_t end_offset = reader->cutter.position;
    if (reader->cutter.last == '\r' && text.data[0] == '\n')
        text = mpwc_bytes_after(text, 1);
    MpwcEmitter out;
    mpwc_emitter_init(&out, reader->config->records);
    MpwcLines lines = {.rest = text};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        const char *why = NULL;
        reader->line++;
        if (!(reader->config->json_path != NULL
                  ? parse_json(reader, line, &why, error)
                  : parse_counts(reader, line, line.data + line.size < end, &out, &why, error)))
            return false;
        if (why != NULL && !complain(reader, end_offset - (size_t)(end - line.data), why, error))
            return false;
    }
    return mpwc_emitter_flush(&out, error) && deliver_fields(reader, error);
}

static bool read_text(Reader *reader, MpwcBytes text, GError **error)
{
    const MpwcReaderConfig *config = reader->config;
    reader->tally->text_bytes += text.size;
    if (reader->piece.begin == 0 && reader->cutter.offset == 0 && !reader->is_part &&
        mpwc_bytes_have_prefix(text, MPWC_UTF8_MARK, strlen(MPWC_UTF8_MARK)))
        text = mpwc_bytes_after(text, strlen(MPWC_UTF8_MARK));
    if (config->inspect != NULL)
        config->inspect(config->inspector, &reader->piece,
                        reader->piece.begin == 0 && reader->cutter.offset == 0, text);
    if (text.size == 0) {
        reader->cutter.at_end = false; /* a lone byte order mark is no line */
        return true;
    }
    if (config->line_counter != NULL)
        reader->tally->lines += config->line_counter->count_lines(text, reader->cutter.last);
    return parses_lines(config) ? parse_lines(reader, text, error) : deliver(reader, text, error);
}

static bool read_stream(Reader *reader, GError **error)
{
    const MpwcReaderConfig *config = reader->config;
    MpwcCutter *cutter = &reader->cutter;
    for (;;) {
        MpwcBytes text;
        switch (mpwc_cutter_next(cutter, &text, error)) {
        case MPWC_CUT_TEXT:
            /* A few stored bytes may unpack to a great deal of work. */
            if (!read_text(reader, text, error) ||
                !mpwc_watcher_tick(config->source.file.watcher, 0, error))
                return false;
            break;
        case MPWC_CUT_TOO_LONG:
            reader->line++;
            if (!complain(reader, cutter->offset,
                          cutter->boundaries->has[' ']
                              ? "a word is longer than 256 MiB; --keep-going passes over it"
                              : "a line is longer than 256 MiB; --keep-going passes over it",
                          error))
                return false;
            break;
        case MPWC_CUT_END:
            reader->tally->lines += cutter->at_end && cutter->last != '\n' && cutter->last != '\r';
            return true;
        case MPWC_CUT_FAILED:
            name_the_file(&reader->piece, error);
            return mpwc_skipped_absorb(config->skipped, error);
        }
    }
}

/* Stands between the file and the watcher, to tally the stored bytes. */
static bool tally_bytes(void *self, uint64_t bytes, GError **error)
{
    Reader *reader = self;
    reader->tally->bytes += bytes;
    return mpwc_watcher_tick(reader->config->source.file.watcher, bytes, error);
}

bool mpwc_read_piece(const MpwcReaderConfig *config, MpwcPiece piece, MpwcReadTally *tally,
                     GError **error)
{
    const char *slash = strrchr(piece.path, '/');
    Reader reader = {config, tally, piece,
                     .is_part = config->merge_separator != NULL &&
                                mpwc_is_part_name(slash != NULL ? slash + 1 : piece.path)};
    MpwcSourceConfig source = config->source;
    source.trust_name = reader.is_part;
    source.file.watcher = (MpwcWatcher){tally_bytes, &reader};
    g_autoptr(MpwcStream) stream = mpwc_source_open(&reader.piece, &source, error);
    if (stream == NULL) {
        if (*error == NULL)
            return true;
        if (config->skipped != NULL && !mpwc_piece_is_whole(&reader.piece))
            g_prefix_error(error, "bytes %" PRIu64 " to %" PRIu64 ": ", piece.begin, piece.end);
        name_the_file(&piece, error);
        return mpwc_skipped_absorb(config->skipped, error);
    }

    bool by_lines = config->whole_lines || parses_lines(config);
    reader.cutter = (MpwcCutter){stream, by_lines ? &mpwc_line_ends : &config->delimiters,
                                 MPWC_UNIT_LIMIT, .leading = reader.piece.begin > 0};
    bool read = read_stream(&reader, error);
    mpwc_cutter_clear(&reader.cutter);
    mpwc_buffer_clear(&reader.fields);

    /* A file that shrank reads as zeros, which explains any complaint about its content. */
    GError *changed = NULL;
    if (mpwc_file_check(stream, &changed))
        return read;
    g_clear_error(error);
    g_propagate_error(error, changed);
    return name_the_file(&piece, error);
}

static bool append_chunk(void *self, const MpwcChunk *chunk, G_GNUC_UNUSED GError **error)
{
    mpwc_buffer_append(self, chunk->text.data, chunk->text.size);
    return true;
}

bool mpwc_read_text(const char *path, const char *encoding, MpwcBuffer *text, GError **error)
{
    MpwcReaderConfig config = {
        .source = {.file.block_bytes = MPWC_BLOCK_BYTES, .encoding = encoding},
        .whole_lines = true,
        .chunks = {append_chunk, text},
    };
    MpwcReadTally tally = {0};
    return mpwc_read_piece(&config, (MpwcPiece){.path = path}, &tally, error);
}
