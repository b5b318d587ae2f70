/* The cells and rows of CSV: RFC 4180, with any separator and any line ends. A quote is special
 * only at the start of a cell. All text is padded. */
#pragma once

#include "records/search.h"

/* The separator of a table with one column, whose cells may hold any other. */
#define MPWC_CSV_NO_SEPARATOR '\n'

/* Whether a cell with text after its closing quote is taken as it stands. Most programs that write
 * tabs know nothing of quotes, and one column may be from such a program. */
MPWC_INLINE bool mpwc_csv_is_lenient(uint8_t separator)
{
    return separator == '\t' || separator == MPWC_CSV_NO_SEPARATOR;
}

typedef struct {
    MpwcBytes text; /* without the outer quotes */
    bool doubles;   /* it holds "" for a quote */
    bool ends_row;
    const char *why; /* it is malformed, or NULL */
} MpwcCsvCell;

MPWC_INLINE MpwcLane mpwc_csv_mark_quotes(const uint8_t *at)
{
    return (MpwcLane)(mpwc_lane_load(at) == '"');
}

/* The next quote, or `end`, passing over runs of just two that lie between other bytes. Inside a
 * quoted cell those change nothing, and a cell of HTML or JSON has many. */
MPWC_INLINE const uint8_t *mpwc_csv_pass_pairs(const uint8_t *at, const uint8_t *end)
{
    if (at == end || *at == '"')
        return at;
    for (; at < end; at += sizeof(MpwcLane)) {
        const MpwcLane runs = ~mpwc_csv_mark_quotes(at) & mpwc_csv_mark_quotes(at + 1);
        const MpwcLane pairs = mpwc_csv_mark_quotes(at + 2) & ~mpwc_csv_mark_quotes(at + 3);
        if (G_UNLIKELY(mpwc_lane_any(runs & ~pairs))) {
            at += 1 + mpwc_lane_first(runs & ~pairs);
            break;
        }
    }
    /* The padding may have made a pair of the last quotes. */
    for (at = MIN(at, end); at[-1] == '"';)
        at--;
    return at;
}

/* Takes the cell that the text starts with, and the separator or line end after it. */
MPWC_INLINE MpwcCsvCell mpwc_csv_take_cell(MpwcBytes *text, uint8_t separator)
{
    const uint8_t *const start = text->data, *const end = start + text->size, *at = start;
    MpwcCsvCell cell = {0};
    bool quoted = at < end && *at == '"';
    if (quoted) {
        at = mpwc_find_byte(at + 1, end, '"', '"', '"');
        for (; at + 1 < end && at[1] == '"'; at = mpwc_csv_pass_pairs(at + 2, end))
            cell.doubles = true;
        cell.text = (MpwcBytes){start + 1, (size_t)(at - start - 1)};
        if (at == end)
            cell.why = "a quote is not closed, or the file is truncated";
        else if (++at < end && *at != separator && !mpwc_is_line_end(*at))
            cell.why = "text follows a closing quote; a quote in a cell is written as two";
        if (G_UNLIKELY(cell.why != NULL) &&
            (at == end ? separator == '\t' : mpwc_csv_is_lenient(separator))) {
            cell = (MpwcCsvCell){0};
            quoted = false;
            at = start;
        }
    }
    if (!quoted || G_UNLIKELY(cell.why != NULL)) {
        at = mpwc_find_byte(at, end, separator, '\n', '\r');
        cell.text = (MpwcBytes){start, (size_t)(at - start)};
    }
    cell.ends_row = at == end || mpwc_is_line_end(*at);
    *text = mpwc_bytes_after(*text, (size_t)(at - start) + (at < end));
    return cell;
}

/* The same, from a table of tabs in which no quote hides a tab or a line end. */
MPWC_INLINE MpwcCsvCell mpwc_csv_take_bare_cell(MpwcBytes *text)
{
    const uint8_t *end = text->data + text->size,
                  *at = mpwc_find_byte(text->data, end, '\t', '\n', '\r');
    MpwcBytes alone = {text->data, (size_t)(at - text->data) + (at < end)};
    *text = mpwc_bytes_after(*text, alone.size);
    return mpwc_csv_take_cell(&alone, '\t');
}

/* For the text after a row's last cell, which takes only the CR of a CRLF. */
MPWC_INLINE MpwcBytes mpwc_csv_after_row(MpwcBytes text)
{
    return mpwc_bytes_after(text, text.size > 0 && text.data[-1] == '\r' && text.data[0] == '\n');
}

/* Writes the cell's value to padded room, and returns its end. */
MPWC_INLINE uint8_t *mpwc_csv_decode(const MpwcCsvCell *cell, uint8_t *out)
{
    const uint8_t *at = cell->text.data, *const end = at + cell->text.size;
    while (at < end) {
        const uint8_t *quote = cell->doubles ? mpwc_find_byte(at, end, '"', '"', '"') : end;
        const size_t size = (size_t)(quote - at) + (quote < end);
        mpwc_copy_padded(out, at, size);
        out += size;
        at += size + (quote < end);
    }
    return out;
}

/* Ctrl-Z is how DOS programs, and Windows's `copy`, end a file. */
MPWC_INLINE bool mpwc_csv_is_blank(const MpwcCsvCell *cell)
{
    for (size_t i = 0; i < cell->text.size; i++) {
        if (cell->text.data[i] != ' ' && cell->text.data[i] != '\t' && cell->text.data[i] != '\x1A')
            return false;
    }
    return true;
}

/* Whether the first rows of a table of tabs show that their writer knows nothing of quotes: one has
 * a quote that any other would have doubled, and each line is a row. Speech that opens in one of
 * its rows and closes in another is then no quoted cell. */
bool mpwc_csv_is_bare(MpwcBytes rows, size_t width);
