/* The format of all text that no other takes: a block is one chunk, as it stands. */
#include "records/parser.h"

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, MpwcStream *text,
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

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    parsed->chunk.text = parser->block.text;
    parser->record = parser->block.text.data;
    parser->rest.size = 0;
    return NULL;
}

const MpwcRecordFormat mpwc_plain_text = {open_file, parse};
