/* --column, for a table that is text: each row after the header is a record. A file's context is a
 * byte of roles for each column, and then its MpwcCsvHeader. */
#include "records/csv_cells.h"
#include "records/csv_header.h"
#include "records/parser.h"

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, GError **error)
{
    *takes = config->fields->columns->len > 0;
    if (!*takes)
        return true;
    const MpwcBytes head = mpwc_peek_text(text, MPWC_PEEK_LIMIT);
    MpwcCsvHeader header;
    g_autoptr(GError) missing = NULL;
    if (!mpwc_csv_find_header(head, config->fields, &header, &framing->context, &missing)) {
        /* Damage that cut the head short explains a missing column. */
        if (mpwc_stream_peek(text, MPWC_PEEK_LIMIT).size >= MPWC_PEEK_LIMIT ||
            mpwc_stream_is_sound(text, error))
            g_propagate_error(error, g_steal_pointer(&missing));
        return false;
    }
    const size_t mark = (size_t)(head.data - mpwc_stream_peek(text, 1).data);
    mpwc_buffer_append(&framing->context, &header, sizeof header);
    framing->framer = mpwc_csv_framer_new(header.separator, mark + header.size);
    framing->unit = "row";
    framing->numbers_lines = true;
    return true;
}

static const char *take_row(MpwcParser *parser)
{
    const uint8_t *roles = parser->block.context.data;
    const size_t width = parser->block.context.size - sizeof(MpwcCsvHeader);
    MpwcCsvHeader header;
    memcpy(&header, roles + width, sizeof header);
    MpwcStrings *strings = &parser->strings;
    MpwcBytes rest = parser->rest.rest;
    if (parser->block.at_start && rest.data == parser->block.text.data)
        rest = mpwc_bytes_after(rest, MIN(header.size, rest.size));
    parser->record = rest.data;

    const char *why = NULL;
    bool is_empty = true;
    size_t column = 0;
    for (MpwcCell cell = {0}; !cell.ends_row; column++) {
        cell = mpwc_csv_take_cell(&rest, header.separator);
        why = why != NULL ? why : cell.why;
        is_empty = is_empty && mpwc_csv_is_blank(&cell);
        const uint8_t role = column < width ? roles[column] : 0;
        if (role & MPWC_COLUMN_TEXT)
            mpwc_strings_keep(strings,
                              mpwc_csv_decode(&cell, mpwc_strings_reserve(strings, cell.text)));
        if (role & MPWC_COLUMN_GROUP) {
            uint8_t *out = mpwc_buffer_reserve(&strings->group, cell.text.size);
            strings->group.size = (size_t)(mpwc_csv_decode(&cell, out) - out);
        }
    }
    const bool splits_crlf = rest.size > 0 && rest.data[-1] == '\r' && rest.data[0] == '\n';
    parser->rest.rest = mpwc_bytes_after(rest, splits_crlf);
    if (why != NULL || is_empty)
        return why;
    if (column != width)
        return column < width ? "the row has fewer cells than the header"
                              : "the row has more cells than the header; a cell that holds the "
                                "separator needs quotes";
    mpwc_parser_keep(parser);
    return NULL;
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    return mpwc_parser_gather(parser, take_row, parsed);
}

const MpwcRecordFormat mpwc_csv = {open_file, parse};
