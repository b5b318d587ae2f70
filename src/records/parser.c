#include "records/parser.h"

#include "base/trim.h"
#include "records/formats.h"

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
    parser->rest = block->text;
    parser->feed = NULL;
    parser->in_stray_array = false;
    parser->numbered = block->text.data;
    parser->lines = 0;
    parser->wants_hint = mpwc_coverage_wants_hint(&parser->coverage, &block->start);
}

bool mpwc_parser_is_done(const MpwcParser *parser)
{
    return parser->rest.size == 0 && parser->queued.size == 0;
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
