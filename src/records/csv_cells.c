#include "records/csv_cells.h"

/* The last cell shows nothing, as its quote may close in the text that follows. */
static bool has_stray_quote(MpwcBytes rows)
{
    while (rows.size > 0) {
        const uint8_t *start = rows.data;
        const MpwcCell cell = mpwc_csv_take_cell(&rows, '\t');
        if (cell.text.data == start && memchr(start, '"', cell.text.size) != NULL)
            return mpwc_csv_after_row(rows).size > 0;
    }
    return false;
}

static bool has_rows_in_lines(MpwcBytes rows, size_t width)
{
    while (rows.size > 0) {
        size_t cells = 0;
        bool is_empty = true;
        for (MpwcCell cell = {0}; !cell.ends_row; cells++) {
            cell = mpwc_csv_take_bare_cell(&rows);
            is_empty = is_empty && mpwc_csv_is_blank(&cell);
        }
        if (cells != width && !is_empty)
            return false;
    }
    return true;
}

bool mpwc_csv_is_bare(MpwcBytes rows, size_t width)
{
    return memchr(rows.data, '"', rows.size) != NULL && has_rows_in_lines(rows, width) &&
           has_stray_quote(rows);
}

/* Only runs of quotes change the state, so the framer hops from one to the next. */
typedef struct {
    MpwcFramer base;
    uint8_t separator;
    bool bare;
    size_t head; /* what is left of it */
    bool quoted;
    uint8_t before; /* the byte before the text */

    /* The run that the last text ended in. */
    uint64_t quotes;
    bool starts_cell;
} Framer;

typedef struct {
    const uint8_t *text;
    size_t first, last;
} Ends;

MPWC_INLINE bool is_line_end(uint8_t c)
{
    return c == '\n' || c == '\r';
}

MPWC_INLINE bool ends_cell(const Framer *framer, uint8_t c)
{
    return c == framer->separator || is_line_end(c);
}

/* For text outside quotes. */
MPWC_INLINE void mark_rows(Ends *ends, const uint8_t *from, const uint8_t *to)
{
    while (to > from && !is_line_end(to[-1]))
        to--;
    if (to == from)
        return;
    if (ends->first == 0)
        ends->first = (size_t)(mpwc_find_byte(from, to, '\n', '\r', '\r') + 1 - ends->text);
    ends->last = (size_t)(to - ends->text);
}

/* Takes a whole run of quotes, given the byte after it. Returns whether it shows that the quote
 * before was no opening one after all. */
MPWC_INLINE bool end_run(Framer *framer, uint8_t after)
{
    const bool odd = framer->quotes % 2 == 1;
    const bool literal = mpwc_csv_is_lenient(framer->separator) && framer->quoted && odd &&
                         !ends_cell(framer, after);
    if (!framer->quoted || literal)
        framer->quoted = odd && framer->starts_cell;
    else
        framer->quoted = !odd;
    framer->quotes = 0;
    return literal;
}

static void scan(MpwcFramer *base, MpwcBytes text, size_t *first, size_t *last)
{
    Framer framer = *(Framer *)base; /* in registers */
    const size_t passed = MIN(framer.head, text.size);
    const uint8_t *const start = text.data + passed, *const end = text.data + text.size;
    const uint8_t *opened = start;
    Ends ends = {text.data};
    framer.head -= passed;
    if (framer.head == 0)
        ends.first = ends.last = passed;
    for (const uint8_t *at = start; at < end;) {
        if (framer.quotes == 0) {
            const uint8_t *quote = framer.bare ? end : mpwc_find_byte(at, end, '"', '"', '"');
            if (!framer.quoted) {
                mark_rows(&ends, at, quote);
                opened = quote;
            }
            at = quote;
            framer.starts_cell = ends_cell(&framer, at > start ? at[-1] : framer.before);
        }
        for (; at < end && *at == '"'; at++)
            framer.quotes++;
        /* Only with tabs is a quote that its block leaves open taken as it stands, too. */
        if (at < end && end_run(&framer, *at) && framer.separator == '\t') {
            mark_rows(&ends, opened, at);
            opened = at;
        }
    }
    if (start < end)
        framer.before = end[-1];
    *(Framer *)base = framer;
    *first = ends.first;
    *last = ends.last;
}

MpwcFramer *mpwc_csv_framer_new(uint8_t separator, bool bare, size_t head)
{
    Framer *framer = g_new(Framer, 1);
    *framer = (Framer){{scan, mpwc_framer_free}, separator, bare, head, .before = '\n'};
    return &framer->base;
}
