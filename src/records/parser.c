#include "base/trim.h"
#include "records/formats.h"
#include "records/search.h"

#include <inttypes.h>

/* Text that was just decoded is split while it is still in the cache. */
#define GATHERED_BYTES (64 * MPWC_KIB)

void mpwc_parser_clear(MpwcParser *parser)
{
    mpwc_buffer_clear(&parser->text);
    mpwc_strings_clear(&parser->strings);
    mpwc_coverage_clear(&parser->coverage);
    g_clear_pointer(&parser->complaint, g_free);
    g_clear_pointer(&parser->json, mpwc_json_query_free);
    g_clear_pointer(&parser->json_elements, mpwc_json_query_free);
}

void mpwc_parser_start(MpwcParser *parser, const MpwcBlock *block)
{
    parser->block = *block;
    parser->format = mpwc_record_format_at(block->format);
    parser->rest = (MpwcLines){.rest = block->text};
    parser->numbered = block->text.data;
    parser->lines = 0;
    parser->wants_hint = mpwc_coverage_wants_hint(&parser->coverage, &block->start);
}

bool mpwc_parser_is_done(const MpwcParser *parser)
{
    return parser->rest.rest.size == 0 && parser->queued.size == 0;
}

const char *mpwc_parser_next(MpwcParser *parser, MpwcParsed *parsed)
{
    const MpwcBlock *block = &parser->block;
    parsed->chunk =
        (MpwcChunk){.document = mpwc_file_document(&block->start), .shared = block->shared};
    parsed->n = parser->text.size = 0;
    return parser->format->parse(parser, parsed);
}

MpwcPosition mpwc_parser_position(MpwcParser *parser, size_t line)
{
    const MpwcBlock *block = &parser->block;
    MpwcBytes here = mpwc_bytes_after(block->text, (size_t)(parser->record - block->text.data));
    MpwcLines lines = {.rest = here};
    for (MpwcBytes passed; parser->format == &mpwc_plain_text && line > 0; line--)
        mpwc_lines_next(&lines, &passed);

    MpwcPosition position = block->start;
    position.offset += (size_t)(lines.rest.data - block->text.data);
    if (position.line == MPWC_NO_LINE)
        return position;
    const uint8_t *from = parser->numbered;
    parser->numbered = lines.rest.data;
    parser->lines +=
        parser->config.kernel->count_lines((MpwcBytes){from, (size_t)(parser->numbered - from)},
                                           from == block->text.data ? block->before : from[-1]);
    position.line += parser->lines;
    return position;
}

MpwcBytes mpwc_peek_text(MpwcStream *text, size_t size)
{
    MpwcBytes head = mpwc_stream_peek(text, size);
    head.size = MIN(head.size, size);
    mpwc_drop_prefix(&head, MPWC_UTF8_MARK);
    return head;
}

void mpwc_parser_hint(MpwcParser *parser, char *hint)
{
    mpwc_coverage_set_hint(&parser->coverage, &parser->block.start, hint);
    parser->wants_hint = false;
}

static MpwcBytes next_string(MpwcParser *parser)
{
    MpwcSpan span;
    memcpy(&span, parser->queued.data, sizeof span);
    parser->queued = mpwc_bytes_after(parser->queued, sizeof span);
    return (MpwcBytes){parser->strings.text.data + span.start, span.end - span.start};
}

/* A lost quote or bracket can make one bad record of the rest of a file, which --keep-going must
 * not list as if it were one line. */
static const char *add_extent(MpwcParser *parser, const char *why)
{
    const MpwcBytes record = mpwc_trim_end(
        (MpwcBytes){parser->record, (size_t)(parser->rest.rest.data - parser->record)});
    const bool has_lines = mpwc_line_size(record) < record.size;
    if (!has_lines && record.size < MPWC_LONG_LINE)
        return why;
    uint64_t size = record.size,
             before = parser->fault != NULL
                          ? MIN((size_t)(parser->fault - record.data), record.size - 1)
                          : 0;
    const bool in_lines = has_lines && parser->block.start.line != MPWC_NO_LINE;
    if (in_lines) {
        size = parser->config.kernel->count_lines(record, '\n') + 1;
        before = parser->config.kernel->count_lines((MpwcBytes){record.data, before}, '\n');
    }
    const char *unit = in_lines ? "line" : "byte";
    g_free(parser->complaint);
    return parser->complaint =
               parser->fault != NULL
                   ? g_strdup_printf("%s (at %s %" PRIu64 " of the record's %" PRIu64 ")", why,
                                     unit, before + 1, size)
                   : g_strdup_printf("%s (the record has %" PRIu64 " %ss)", why, size, unit);
}

static const char *take_records(MpwcParser *parser, MpwcRecordTaker *take)
{
    MpwcStrings *strings = &parser->strings;
    const size_t enough = parser->config.singly ? 1 : GATHERED_BYTES;
    const char *why = NULL;
    parser->fault = NULL;
    strings->text.size = parser->kept = 0;
    while (why == NULL && parser->kept < enough && parser->rest.rest.size > 0) {
        strings->spans.size = strings->group.size = 0;
        why = take(parser);
        strings->text.size = parser->kept;
    }
    if (parser->config.singly && parser->kept > 0)
        parser->queued = mpwc_buffer_bytes(&strings->spans);
    return why != NULL ? add_extent(parser, why) : NULL;
}

const char *mpwc_parser_gather(MpwcParser *parser, MpwcRecordTaker *take, MpwcParsed *parsed)
{
    const char *why = parser->queued.size == 0 ? take_records(parser, take) : NULL;
    MpwcChunk *chunk = &parsed->chunk;
    if (parser->config.first_record != 0)
        *chunk = (MpwcChunk){.document = parser->config.first_record + parser->tally->with_field};
    chunk->is_string = parser->queued.size > 0;
    chunk->text = chunk->is_string ? next_string(parser) : mpwc_buffer_bytes(&parser->strings.text);
    chunk->group = mpwc_buffer_bytes(&parser->strings.group);
    return why;
}

static MPWC_CHECKED bool open_plain(const MpwcParserConfig *config, MpwcStream *text,
                                    MpwcFraming *framing, bool *takes, GError **error)
{
    if (config->fields->group != NULL && mpwc_peek_text(text, 4).size > 0)
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "it is read as plain text, which has no field '%s' for --by; give "
                         "--json-field or --column, or use --by file or --by dir",
                         config->fields->group);
    if (config->delimiters != NULL) {
        framing->boundaries = config->delimiters;
        framing->unit = "word";
    } else if (config->paragraphs) {
        framing->paragraphs = true;
        framing->unit = "paragraph";
    }
    return *takes = true;
}

static const char *take_all(MpwcParser *parser, MpwcParsed *parsed)
{
    parsed->chunk.text = parser->block.text;
    parser->record = parser->block.text.data;
    parser->rest.rest.size = 0;
    return NULL;
}

const MpwcRecordFormat mpwc_plain_text = {open_plain, take_all};
