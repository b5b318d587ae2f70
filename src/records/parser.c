#include "records/formats.h"

void mpwc_parser_clear(MpwcParser *parser)
{
    mpwc_buffer_clear(&parser->text);
}

void mpwc_parser_start(MpwcParser *parser, const MpwcBlock *block)
{
    parser->block = *block;
    parser->format = mpwc_format_at(block->format);
    parser->rest = (MpwcLines){.rest = block->text};
    parser->numbered = block->text.data;
    parser->lines = 0;
}

bool mpwc_parser_is_done(const MpwcParser *parser)
{
    return parser->rest.rest.size == 0;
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

static MPWC_CHECKED bool open_plain(const MpwcParserConfig *config, G_GNUC_UNUSED MpwcStream *text,
                                    MpwcFraming *framing, bool *takes, G_GNUC_UNUSED GError **error)
{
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
