/* --column, for a table that is text: each row after the header is a record. A file's context is a
 * byte of roles for each column, and then its MpwcCsvHeader. */
#include "records/csv_cells.h"
#include "records/csv_framer.h"
#include "records/csv_header.h"
#include "records/gather.h"

static bool is_json(MpwcBytes head)
{
    if (head.size == 0 || (head.data[0] != '{' && head.data[0] != '['))
        return false;
    const char *why = mpwc_json_check(head, false).syntax_error;
    return why == NULL || why == mpwc_json_unfinished;
}

static MPWC_CHECKED bool read_header(MpwcStream *text, MpwcBytes head, const MpwcFields *fields,
                                     MpwcCsvHeader *header, MpwcBuffer *roles, GError **error)
{
    if (memchr(head.data, 0, MIN(head.size, 2)) != NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "%s", MPWC_NUL_ADVICE);
    g_autoptr(GError) missing = NULL;
    const bool found = mpwc_csv_find_header(head, fields, header, roles, &missing);
    const bool has_more = mpwc_stream_peek(text, MPWC_PEEK_LIMIT).size >= MPWC_PEEK_LIMIT;
    /* Damage that cut the head short explains a missing column. */
    if (!found && !has_more && !mpwc_stream_is_sound(text, error))
        return false;
    if (!found && is_json(head))
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "it is JSON, and no table; give --json-field in place of --column");
    if (has_more && header->size == head.size)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "no header row ends within its first MiB");
    if (!found)
        g_propagate_error(error, g_steal_pointer(&missing));
    MpwcBytes rows = mpwc_bytes_after(head, header->size);
    while (has_more && rows.size > 0 && !mpwc_line_ends.has[rows.data[rows.size - 1]])
        rows.size--;
    header->bare = found && header->separator == '\t' && mpwc_csv_is_bare(rows, roles->size);
    return found;
}

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, GError **error)
{
    *takes = config->fields->columns->len > 0;
    if (!*takes)
        return true;
    const MpwcBytes head = mpwc_peek_text(text, MPWC_PEEK_LIMIT);
    MpwcCsvHeader header = {0};
    if (!read_header(text, head, config->fields, &header, &framing->context, error))
        return false;
    const size_t mark = (size_t)(head.data - mpwc_stream_peek(text, 1).data);
    mpwc_buffer_append(&framing->context, &header, sizeof header);
    framing->framer = mpwc_csv_framer_new(header.separator, header.bare, mark + header.size);
    framing->unit = "row, or a quote that is left open,";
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
    MpwcBytes rest = parser->rest;
    if (parser->block.at_start && rest.data == parser->block.text.data)
        rest = mpwc_bytes_after(rest, MIN(header.size, rest.size));
    parser->record = rest.data;

    const char *why = NULL;
    bool is_empty = true;
    size_t column = 0;
    for (MpwcCsvCell cell = {0}; !cell.ends_row; column++) {
        cell = header.bare ? mpwc_csv_take_bare_cell(&rest)
                           : mpwc_csv_take_cell(&rest, header.separator);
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
    parser->rest = mpwc_csv_after_row(rest);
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
